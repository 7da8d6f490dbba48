#include "scene/io/formats/mitsuba/materials.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "base/overloaded.h"
#include "scene/io/common/conversions.h"
#include "scene/io/common/messages.h"
#include "scene/io/formats/mitsuba/bsdfs.h"
#include "scene/io/formats/mitsuba/media.h"
#include "scene/io/formats/mitsuba/textures.h"

namespace twinray::io::mitsuba {
namespace {

/// A null BSDF that blocks shadow rays. Light passes it unchanged, but only along scattered rays.
Dielectric shadowing_null() { return {.ior = 1, .thin = true}; }

Textured<Rgb> read_emission(const Element& emitter) {
  emitter.accept({"sampling_weight"});
  if (emitter.type() == "area") return read_color(emitter, "radiance", Rgb(1));
  emitter.ignore();
  return Rgb(0);
}

/// Whether the BSDF is black from behind. In Mitsuba every opaque surface is, unless it is wrapped in "twosided".
bool has_one_side(const BsdfParams& params) {
  const auto is_opaque = []<typename Kind>(const Kind& kind) {
    if constexpr (requires { kind.transmission; }) return !kind.thin && kind.transmission.is_always(0);
    return !std::is_same_v<Kind, Dielectric> && !std::is_same_v<Kind, Hair>;
  };
  return std::visit(is_opaque, params);
}

/// Restores the full emission of a masked surface. Mitsuba's mask scales only the BSDF, but our opacity scales the
/// emission too.
void emit_through_mask(Material& material, const Element& shape) {
  shape.corrected(correction::invisible_emitter);
  if (material.opacity.texture) {
    material.emission = Rgb(0);  // See separate_emitter_of().
  } else if (material.opacity.value > 0) {
    material.emission.value /= material.opacity.value;
  } else {
    material = {.name = material.name, .bsdf_params = Dielectric{.ior = 1}, .emission = material.emission};
  }
}

}  // namespace

Textured<Rgb> Materials::emission_of(const Element& shape) {
  const auto emitter = shape.child("emitter");
  const Textured<Rgb> emission = emitter ? read_emission(*emitter) : Rgb(0);
  return features_.light ? emission : Rgb(0);
}

std::optional<MaterialId> Materials::separate_emitter_of(const Element& shape) {
  const auto bsdf = shape.child("bsdf");
  if (!shape.child("emitter") || !bsdf || !material_of_bsdf(*bsdf).opacity.texture) return std::nullopt;
  return importer_.add_material({.name = shape.id(),
                                 .bsdf_params = Dielectric{.ior = 1},
                                 .emission = emission_of(shape),
                                 .camera_visible = !features_.hides_emitters},
                                shape.location());
}

MaterialId Materials::material_of(const Element& shape) {
  const auto bsdf = shape.child("bsdf");
  const Textured<Rgb> emission = emission_of(shape);

  const auto interior = shape.property("interior");
  if (interior) interior_media_.insert(*interior);
  if (const auto exterior = shape.property("exterior")) exterior_media_.insert(*exterior);

  auto& known = materials_[{bsdf, interior}];
  for (auto [entry, end] = known.equal_range(sum(emission.value)); entry != end; ++entry) {
    if (entry->second.first == emission) return entry->second.second;
  }
  const bool emits = !emission.is_always(Rgb(0));
  Material material =
      bsdf ? material_of_bsdf(*bsdf) : Material{.bsdf_params = Diffuse{Rgb(emits ? 0.0f : 0.5f)}, .one_sided = true};
  if (interior && !bsdf && shape.is_legacy()) material = {.bsdf_params = Dielectric{.ior = 1}};
  if (interior) material.medium = rendered_medium(*interior);
  material.name = bsdf && !bsdf->id().empty() && !emits ? bsdf->id() : shape.id();
  material.emission = emission;
  if (emits && !material.opacity.is_always(1)) emit_through_mask(material, shape);
  material.camera_visible = !(emits && features_.hides_emitters);
  const MaterialId id = importer_.add_material(std::move(material), shape.location());
  known.emplace(sum(emission.value), std::pair{emission, id});
  return id;
}

std::optional<Medium> Materials::camera_medium(const std::optional<Element>& at_camera) {
  if (at_camera) exterior_media_.insert(*at_camera);
  std::optional<Medium> around;
  for (const Element& medium : exterior_media_) {
    if (interior_media_.contains(medium)) continue;
    if (medium == at_camera) {
      around = rendered_medium(medium);
    } else {
      medium.warn("a medium that is neither a shape's \"interior\" nor the sensor's is ignored");
      medium.skip_contents();
    }
  }
  return around;
}

std::optional<Medium> Materials::rendered_medium(const Element& medium) const {
  if (features_.media) return read_medium(medium);
  medium.note("media are left out, as they are in Mitsuba without <integrator type=\"volpath\">");
  medium.corrected(correction::media);
  medium.skip_contents();
  return std::nullopt;
}

const Material& Materials::material_of_bsdf(const Element& bsdf) {
  const auto [entry, is_new] = bsdf_materials_.try_emplace(bsdf);
  if (is_new) {
    const Importer::NestingGuard guard(importer_, bsdf.location());
    entry->second = read_bsdf(bsdf);
  }
  if (!entry->second) bsdf.fail(fmt::format("the BSDF {} contains itself", quote(bsdf.id())));
  return *entry->second;
}

Material Materials::read_bsdf(const Element& bsdf) {
  const std::string type = bsdf.type();
  const std::vector<Element> inner = bsdf.children("bsdf");
  const bool wraps = type == "twosided" || type == "mask" || type == "bumpmap" || type == "normalmap";
  if (inner.empty() && wraps) bsdf.fail(fmt::format("{} needs a <bsdf> inside it", bsdf.describe()));
  if (type == "blendbsdf") {
    if (inner.size() != 2) bsdf.fail(fmt::format("{} needs two <bsdf> inside it", bsdf.describe()));
    return read_blend(bsdf, inner[0], inner[1]);
  }
  if (type == "twosided" && inner.size() <= 2) return read_two_sided(bsdf, inner.front(), inner.back());
  if (type == "mixturebsdf" && !inner.empty()) return read_mixture(bsdf, inner);
  if (inner.empty()) {
    if (type == "null" && features_.has_shadowing_masks) {
      bsdf.corrected(correction::mitsuba_masks);
      return {.bsdf_params = shadowing_null()};
    }
    const BsdfParams params = read_leaf_bsdf(bsdf);
    return {.bsdf_params = params, .one_sided = has_one_side(params)};
  }
  if (!wraps || inner.size() > 1) {
    bsdf.warn(fmt::format("{} is drawn as the first BSDF inside it", bsdf.describe()));
    bsdf.skip_contents();
  }
  return read_wrapper(bsdf, inner.front());
}

Material Materials::read_wrapper(const Element& bsdf, const Element& inner) {
  Material material = material_of_bsdf(inner);
  const std::string type = bsdf.type();
  const auto required_texture = [&] {
    const auto texture = bsdf.child("texture");
    if (!texture) bsdf.fail(fmt::format("{} needs a <texture> inside it", bsdf.describe()));
    return read_texture(*texture, Rgb(0));
  };
  if (type == "twosided") {
    material = two_sided(std::move(material), bsdf.location());
  } else if (type == "mask") {
    const auto [opacity, texture] = read_number(bsdf, "opacity", 0.5f);
    if (texture && material.opacity.texture) material = with_shadowing_mask(std::move(material), inner);
    material.opacity = {material.opacity.value * min(opacity, 1.0f), texture ? texture : material.opacity.texture};
    if (features_.has_shadowing_masks) material = with_shadowing_mask(std::move(material), bsdf);
  } else if (type == "bumpmap") {
    const auto [factor, texture] = required_texture();
    material.bump = {static_cast<float>(bsdf.number_or("scale", 1)) * sum(factor) / 3, texture};
  } else if (type == "normalmap") {
    const auto [constant, texture] = required_texture();
    material.normal_map = texture ? texture : Texture{.checker = Checker{constant, constant}};
    material.normal_map_follows_v = false;
  }
  if (type == "bumpmap" || type == "normalmap") {
    const bool is_shadowed = bsdf.boolean_or("use_shadowing_function", !bsdf.is_legacy());
    material.relief_model = is_shadowed ? BumpModel::shadowed : BumpModel::clipped;
  }
  return material;
}

/// Reads a "twosided" BSDF. The back is the mirror image of a front, so its bump or normal map is inverted to stand out
/// on its own side.
Material Materials::read_two_sided(const Element& bsdf, const Element& front, const Element& back) {
  Material first = two_sided(material_of_bsdf(front), bsdf.location());
  if (front == back && !first.bump.texture && !first.normal_map) return first;
  Material second = two_sided(material_of_bsdf(back), bsdf.location());
  second.bump.value = 0 - second.bump.value;
  if (second.normal_map) second.normal_strength = -second.normal_strength;
  std::tie(first.name, second.name) = std::pair(front.id(), back.id());
  bsdf.corrected(correction::mitsuba_sides);
  return {
      .bsdf_params =
          Mix{.first = add_part(first, bsdf.location()), .second = add_part(second, bsdf.location()), .by_side = true},
      .opacity = first.opacity};
}

Material Materials::read_blend(const Element& bsdf, const Element& first, const Element& second) {
  const Mix mix{part_for(first), part_for(second), read_number(bsdf, "weight", 0.5f)};
  return {.bsdf_params = bsdf.checked(mix)};
}

/// Reads a "mixturebsdf" as a chain of mixes. Each BSDF is mixed with all those before it, and the chain starts with
/// black if the weights add up to less than 1.
Material Materials::read_mixture(const Element& bsdf, std::span<const Element> inner) {
  const auto property = bsdf.property("weights");
  const std::vector<double> weights = property ? property->numbers("value") : std::vector<double>();
  if (weights.size() != inner.size()) bsdf.fail("\"weights\" must have a number for each BSDF");
  Material mixed{.bsdf_params = Diffuse{Rgb(0)}};
  double so_far = max(1 - std::reduce(weights.begin(), weights.end()), 0.0);
  for (size_t index = 0; index < inner.size(); ++index) {
    so_far += weights[index];
    const Mix mix{add_part(mixed, bsdf.location()), part_for(inner[index]),
                  static_cast<float>(so_far > 0 ? weights[index] / so_far : 0)};
    mixed = {.bsdf_params = bsdf.checked(mix)};
  }
  return mixed;
}

/// Returns the material with its opacity expressed as a mix with a null BSDF. Unlike an opacity, that blocks shadow
/// rays, and may be part of another mix.
Material Materials::with_shadowing_mask(Material material, const Element& bsdf) {
  if (material.opacity.is_always(1)) return material;
  bsdf.corrected(correction::mitsuba_masks);
  const Textured<float> opacity = std::exchange(material.opacity, 1.0f);
  return {.bsdf_params = Mix{add_part({.bsdf_params = shadowing_null()}, bsdf.location()),
                             add_part(material, bsdf.location()), opacity}};
}

MaterialId Materials::part_for(const Element& bsdf) {
  Material part = with_shadowing_mask(material_of_bsdf(bsdf), bsdf);
  part.name = bsdf.id();
  return add_part(part, bsdf.location());
}

MaterialId Materials::add_part(const Material& part, const SourceLocation& location) {
  return parts_.emplace(importer_.add_material(part, location), part).first->first;
}

Material Materials::two_sided(Material material, const SourceLocation& location) {
  material.one_sided = false;
  if (auto* mix = std::get_if<Mix>(&material.bsdf_params)) {
    for (auto* part : {&mix->first, &mix->second})
      *part = add_part(two_sided(parts_.at(part->value()), location), location);
  }
  return material;
}

}  // namespace twinray::io::mitsuba
