#include "scene/io/mitsuba/materials.h"

#include <fmt/format.h>

#include "scene/io/mitsuba/color.h"
#include "scene/io/parse_number.h"
#include "scene/io/wording.h"

namespace twinray::io::mitsuba {
namespace {

struct Substance {
  std::string_view name;
  float ior;
};

constexpr auto substances =
    std::to_array<Substance>({{"vacuum", 1.0f},      {"helium", 1.000036f},        {"hydrogen", 1.000132f},
                              {"air", 1.000277f},    {"carbon dioxide", 1.00045f}, {"water", 1.333f},
                              {"acetone", 1.36f},    {"ethanol", 1.361f},          {"carbon tetrachloride", 1.461f},
                              {"glycerol", 1.4729f}, {"benzene", 1.501f},          {"silicone oil", 1.52045f},
                              {"bromine", 1.661f},   {"water ice", 1.31f},         {"fused quartz", 1.458f},
                              {"pyrex", 1.47f},      {"acrylic glass", 1.49f},     {"polypropylene", 1.49f},
                              {"bk7", 1.5046f},      {"sodium chloride", 1.544f},  {"amber", 1.55f},
                              {"pet", 1.575f},       {"diamond", 2.419f}});

/// A property that is a number or the name of a substance.
float read_ior(const Element& bsdf, std::string_view name, std::string_view fallback) {
  const std::string text = bsdf.string_or(name, fallback);
  if (const auto number = parse_number<float>(text)) {
    if (!(*number > 0)) bsdf.fail(fmt::format("\"{}\" must be above 0", name));
    return *number;
  }
  std::vector<std::string_view> names;
  for (const Substance& substance : substances) {
    if (substance.name == text) return substance.ior;
    names.push_back(substance.name);
  }
  bsdf.fail(unknown_name(name, text, names));
}

Rgb read_reflectance(const Element& bsdf, std::string_view name, Rgb fallback) {
  const Rgb color = read_color(bsdf, name, fallback);
  if (max_component(color) > 1) bsdf.warn("reflectances above 1 are lowered to 1");
  return min(color, Rgb(1));
}

/// The Fresnel reflectance head-on, for a complex index of refraction eta + ik.
Rgb read_metal_color(const Element& bsdf) {
  const Rgb tint = read_reflectance(bsdf, "specular_reflectance", Rgb(1));
  if (bsdf.string_or("material", "none") != "none") {
    bsdf.warn("metals that are given by name are drawn without their colour");
    return tint * Conductor().color;
  }
  const DVec3 eta = read_color(bsdf, "eta", Rgb(0));
  const DVec3 k = read_color(bsdf, "k", Rgb(1));
  return tint * Rgb(((eta - 1.0) * (eta - 1.0) + k * k) / ((eta + 1.0) * (eta + 1.0) + k * k));
}

Dielectric read_dielectric(const Element& bsdf) {
  const float inside = read_ior(bsdf, "int_ior", "bk7");
  return bsdf.checked(Dielectric{.ior = inside / read_ior(bsdf, "ext_ior", "air"),
                                 .color = read_reflectance(bsdf, "specular_transmittance", Rgb(1))});
}

/// The colour of the diffuse surface that stands in for a BSDF that we do not have.
Rgb read_overall_color(const Element& bsdf, std::string_view type) {
  if (type == "roughconductor") return read_metal_color(bsdf);
  for (const std::string_view name : {"diffuse_reflectance", "base_color", "reflectance", "specular_transmittance"}) {
    if (bsdf.property(name)) return read_reflectance(bsdf, name, {});
  }
  return type.ends_with("dielectric") ? Diffuse().color : Rgb(0.5f);
}

Rgb read_emission(const Element& emitter) {
  if (emitter.type() == "area") return read_color(emitter, "radiance", Rgb(1));
  emitter.ignore();
  return Rgb(0);
}

}  // namespace

MaterialId Materials::material_of(const Element& shape) {
  const auto bsdf = shape.child("bsdf");
  const auto emitter = shape.child("emitter");
  const Rgb emission = emitter ? read_emission(*emitter) : Rgb(0);

  const auto [entry, is_new] = materials_.try_emplace({bsdf, {emission.x, emission.y, emission.z}});
  if (is_new) {
    const bool emits = !is_zero(emission);
    const Material material{.name = bsdf && !bsdf->id().empty() && !emits ? bsdf->id() : shape.id(),
                            .scatterer = bsdf ? scatterer_of(*bsdf) : Diffuse{Rgb(emits ? 0.0f : 0.5f)},
                            .emission = emission};
    entry->second = importer_.add_material(material, shape.place());
  }
  return entry->second;
}

Scatterer Materials::scatterer_of(const Element& bsdf) {
  const auto [entry, is_new] = scatterers_.try_emplace(bsdf);
  if (is_new) {
    const Importer::Level level(importer_, bsdf.place());
    entry->second = read_bsdf(bsdf);
  }
  if (!entry->second) bsdf.fail(fmt::format("the BSDF {} contains itself", quote(bsdf.id())));
  return *entry->second;
}

Scatterer Materials::read_bsdf(const Element& bsdf) {
  const std::string type = bsdf.type();
  if (type == "diffuse") return Diffuse{read_reflectance(bsdf, "reflectance", Rgb(0.5f))};
  if (type == "conductor") return Conductor{read_metal_color(bsdf)};
  if (type == "dielectric") return read_dielectric(bsdf);

  const auto inner = bsdf.child("bsdf");
  if (type == "twosided") {
    if (!inner) bsdf.fail("<bsdf type=\"twosided\"> needs a <bsdf> inside it");
    return scatterer_of(*inner);
  }
  bsdf.skip_contents();
  bsdf.warn(fmt::format("{} is drawn as {}", bsdf.describe(), inner ? "the first BSDF inside it" : "diffuse"));
  return inner ? scatterer_of(*inner) : Diffuse{read_overall_color(bsdf, type)};
}

}  // namespace twinray::io::mitsuba
