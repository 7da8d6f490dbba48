#include "scene/io/formats/mitsuba/bsdfs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lowercase.h"
#include "scene/io/common/conversions.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parse_number.h"
#include "scene/io/formats/mitsuba/textures.h"

namespace twinray::io::mitsuba {
namespace {

struct NamedIor {
  std::string_view name;
  float ior;
};

constexpr auto named_iors =
    std::to_array<NamedIor>({{"vacuum", 1.0f},      {"helium", 1.000036f},        {"hydrogen", 1.000132f},
                             {"air", 1.000277f},    {"carbon dioxide", 1.00045f}, {"water", 1.333f},
                             {"acetone", 1.36f},    {"ethanol", 1.361f},          {"carbon tetrachloride", 1.461f},
                             {"glycerol", 1.4729f}, {"benzene", 1.501f},          {"silicone oil", 1.52045f},
                             {"bromine", 1.661f},   {"water ice", 1.31f},         {"fused quartz", 1.458f},
                             {"pyrex", 1.47f},      {"acrylic glass", 1.49f},     {"polypropylene", 1.49f},
                             {"bk7", 1.5046f},      {"sodium chloride", 1.544f},  {"amber", 1.55f},
                             {"pet", 1.575f},       {"diamond", 2.419f}});

/// Reads an index of refraction, which is a number or a name such as "water".
float read_ior(const Element& bsdf, std::string_view name, std::string_view fallback) {
  const std::string text = bsdf.string_or(name, fallback);
  if (const auto number = parse_number<float>(text)) {
    if (!(*number > 0)) bsdf.fail(fmt::format("\"{}\" must be above 0", name));
    return *number;
  }
  std::vector<std::string_view> names;
  for (const NamedIor& named : named_iors) {
    if (named.name == lowercase(text)) return named.ior;
    names.push_back(named.name);
  }
  bsdf.fail(unknown_name(name, text, names));
}

class BsdfReader {
 public:
  BsdfReader(const Element& bsdf) : bsdf_(bsdf) {}

  Diffuse diffuse() const {
    return {reflectance(bsdf_.property("diffuse_reflectance") ? "diffuse_reflectance" : "reflectance", 0.5f)};
  }

  Conductor conductor() const {
    Conductor metal{.color = reflectance("specular_reflectance", 1),
                    .eta = read_constant_color(bsdf_, "eta", Rgb(0)),
                    .k = read_constant_color(bsdf_, "k", Rgb(1))};
    const bool is_given = bsdf_.property("eta") || bsdf_.property("k");
    const std::string symbol = bsdf_.string_or("material", bsdf_.is_legacy() ? "Cu" : "none");
    if (bsdf_.property("ext_eta")) {
      const float outside = read_ior(bsdf_, "ext_eta", "air");
      metal.eta = *metal.eta / outside;
      metal.k = *metal.k / outside;
    }
    if (symbol != "none" && !is_given) {
      const std::optional<ComplexIor> ior = ior_of_symbol(symbol);
      if (!ior) bsdf_.warn(fmt::format("the metal {} is drawn as aluminium", quote(symbol)));
      metal.metal = metal_of_symbol(symbol).value_or(ior ? Metal::none : Metal::aluminium);
      metal.eta = metal.k = std::nullopt;
      if (ior && metal.metal == Metal::none) {
        std::tie(metal.eta, metal.k) = std::pair(ior->eta, ior->k);
        bsdf_.corrected(correction::named_conductor);
      }
    }
    return with_roughness(metal);
  }

  Dielectric dielectric() const {
    return with_roughness(Dielectric{.ior = relative_ior("bk7"),
                                     .color = reflectance("specular_transmittance", 1),
                                     .specular_color = reflectance("specular_reflectance", 1),
                                     .thin = bsdf_.type() == "thindielectric"});
  }

  Plastic plastic() const {
    return with_roughness(Plastic{.color = reflectance("diffuse_reflectance", 0.5f),
                                  .ior = relative_ior("polypropylene"),
                                  .specular_color = reflectance("specular_reflectance", 1),
                                  .nonlinear = bsdf_.boolean_or("nonlinear", false)});
  }

  /// Approximates the "phong" and "ward" BSDFs of Mitsuba 0.6.
  Principled glossy() const {
    bsdf_.warn(fmt::format("{} is drawn with glTF's principled model", bsdf_.describe()));
    Principled material;
    material.color = reflectance("diffuse_reflectance", 0.5f);
    material.roughness = roughness(bsdf_.property("alpha_u") ? "alpha_u" : "alpha");
    if (bsdf_.type() == "phong") material.roughness = roughness_of_exponent(number("exponent", 30).value);
    material.specular_color = reflectance("specular_reflectance", 0.2f);
    material.specular_color.value /= default_f0;
    bsdf_.skip_contents();
    return bsdf_.checked(material);
  }

  Disney principled() const {
    const bool is_thin = bsdf_.type() == "principledthin";
    const double root = sqrt(0.08 * clamp(is_thin ? 0.5 : bsdf_.number_or("specular", 0.5), 0.0, 1.0));
    Disney material{.color = reflectance("base_color", 0.5f),
                    .roughness = number("roughness", 0.5f),
                    .ior = static_cast<float>(bsdf_.number_or("eta", (1 + root) / (1 - root))),
                    .transmission = number("spec_trans", 0),
                    .thin = is_thin,
                    .anisotropy = number("anisotropic", 0),
                    .specular_tint = number("spec_tint", 0),
                    .sheen = number("sheen", 0),
                    .sheen_tint = number("sheen_tint", 0),
                    .flatness = number("flatness", 0)};
    if (is_thin) {
      material.diffuse_transmission = number("diff_trans", 0);
      material.diffuse_transmission.value /= 2;
    } else {
      material.metallic = number("metallic", 0);
      material.clearcoat = number("clearcoat", 0);
      material.clearcoat_gloss = number("clearcoat_gloss", 0);
    }
    bsdf_.accept({"diffuse_reflectance_sampling_rate", "main_specular_sampling_rate", "clearcoat_sampling_rate",
                  "specular_reflectance_sampling_rate", "specular_transmittance_sampling_rate",
                  "diffuse_transmittance_sampling_rate"});
    return bsdf_.checked(material);
  }

  Hair hair() const {
    const auto plain = [&](std::string_view name, double fallback) {
      return static_cast<float>(bsdf_.number_or(name, fallback));
    };
    Hair fibre{.roughness = plain("longitudinal_roughness", 0.3),
               .radial_roughness = plain("azimuthal_roughness", 0.3),
               .ior = relative_ior("amber"),
               .tilt = plain("scale_tilt", 2)};
    if (bsdf_.property("sigma_a")) {
      fibre.absorption = read_constant_color(bsdf_, "sigma_a", Rgb(0)) * plain("scale", 1);
    } else {
      fibre.eumelanin = plain("eumelanin", 1.3);
      fibre.pheomelanin = plain("pheomelanin", 0.2);
    }
    return bsdf_.checked(fibre);
  }

 private:
  Textured<float> number(std::string_view name, float fallback) const { return read_number(bsdf_, name, fallback); }

  Textured<Rgb> reflectance(std::string_view name, float fallback) const {
    const auto [value, texture] = read_color(bsdf_, name, Rgb(fallback));
    if (max_component(value) > 1) bsdf_.warn("reflectances above 1 are lowered to 1");
    return {min(value, Rgb(1)), texture};
  }

  float relative_ior(std::string_view inside) const {
    const float numerator = read_ior(bsdf_, "int_ior", inside);
    return numerator / read_ior(bsdf_, "ext_ior", "air");
  }

  /// Reads an alpha as our roughness, which is its square root.
  Textured<float> roughness(std::string_view name) const {
    auto [alpha, texture] = number(name, 0.1f);
    if (alpha > 1) bsdf_.warn("an alpha above 1 is lowered to 1");
    if (texture) texture->exponent /= 2;
    return {sqrt(min(alpha, 1.0f)), texture};
  }

  /// Adds the microfacet parameters if the BSDF is a rough one, and checks the result. Mitsuba's rough surfaces lose
  /// the light that scatters more than once.
  template <typename Bsdf>
  Bsdf with_roughness(Bsdf params) const {
    if (!bsdf_.type().starts_with("rough")) return bsdf_.checked(params);
    const auto names = names_of(Distribution{});
    std::string name = lowercase(bsdf_.string_or("distribution", "beckmann"));
    if (name == "phong" || name == "as") {
      bsdf_.warn(fmt::format("the distribution {} is drawn as Beckmann's", quote(name)));
      name = "beckmann";
    }
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) bsdf_.fail(unknown_name("distribution", name, names));
    params.distribution = static_cast<Distribution>(found - names.begin());
    params.multiple_scattering = false;
    bsdf_.accept({"sample_visible"});

    const bool is_anisotropic = bsdf_.property("alpha_u") || bsdf_.property("alpha_v");
    const Textured<float> along_u = roughness(is_anisotropic ? "alpha_u" : "alpha");
    set_roughnesses(params, along_u, is_anisotropic ? roughness("alpha_v") : along_u);
    return bsdf_.checked(params);
  }

  const Element& bsdf_;
};

}  // namespace

BsdfParams read_leaf_bsdf(const Element& bsdf) {
  const BsdfReader reader(bsdf);
  const std::string type = bsdf.type();
  if (type == "diffuse") return reader.diffuse();
  if (type == "conductor" || type == "roughconductor") return reader.conductor();
  if (type == "dielectric" || type == "roughdielectric" || type == "thindielectric") return reader.dielectric();
  if (type == "plastic" || type == "roughplastic") return reader.plastic();
  if (type == "principled" || type == "principledthin") return reader.principled();
  if (type == "hair") return reader.hair();
  if (type == "null") return Dielectric{.ior = 1};
  if (type == "phong" || type == "ward") return reader.glossy();
  bsdf.skip_contents();
  bsdf.warn(fmt::format("{} is drawn as diffuse", bsdf.describe()));
  return reader.diffuse();
}

}  // namespace twinray::io::mitsuba
