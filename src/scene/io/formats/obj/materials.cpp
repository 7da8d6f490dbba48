#include "scene/io/formats/obj/materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/lowercase.h"
#include "scene/io/common/conversions.h"
#include "scene/io/common/scanner.h"

namespace twinray::io {
namespace {

/// A bump map has no unit. With a multiplier of 1, white is this much of the model's diagonal above black.
constexpr float bump_per_diagonal = 0.001f;

/// These statements give no warning, as they stand in for light transport that we compute, or belong to a rasteriser.
constexpr std::array<std::string_view, 5> silently_ignored_statements{"ka", "map_ka", "map_ao", "sharpness", "map_aat"};

/// The options of a map, which come before its file name.
struct MapOptions {
  Texture texture;
  Vec2 scale{1}, offset{0};
  float multiplier = 1;

  /// Takes one option. Returns false, and takes nothing, if the next word is not an option.
  bool take(Scanner& scanner) {
    Scanner ahead = scanner;
    const std::string option = lowercase(std::string(ahead.word()));
    if (option == "-s" || option == "-o" || option == "-t") {
      const Vec2 value = take_vector(ahead, option == "-s" ? 1 : 0);
      if (option != "-t") (option == "-s" ? scale : offset) = value;
    } else if (option == "-mm") {
      const Vec2 base_and_gain = take_vector(ahead, 1);
      texture.bias = base_and_gain.x;
      texture.gain = base_and_gain.y;
    } else if (option == "-bm") {
      multiplier = ahead.number<float>();
    } else if (option == "-clamp") {
      texture.wrap = lowercase(std::string(ahead.word())) == "on" ? Wrap::clamp : Wrap::repeat;
    } else if (option == "-imfchan") {
      const size_t index = std::string_view("?rgbml").find(ahead.word());  // The letters are in the order of Channel.
      texture.channel = index == std::string_view::npos ? Channel::automatic : static_cast<Channel>(index);
    } else if (option == "-blendu" || option == "-blendv" || option == "-boost" || option == "-cc" ||
               option == "-texres" || option == "-type") {
      ahead.word();
    } else {
      return false;
    }
    scanner = ahead;
    return true;
  }

 private:
  /// Takes one to three numbers, and returns the first two.
  static Vec2 take_vector(Scanner& scanner, float fallback) {
    Vec3 vector(scanner.number<float>(), fallback, fallback);
    for (int i = 1; i < 3; ++i) vector[i] = scanner.number_if_any().value_or(fallback);
    return vector;
  }
};

class MtlReader {
 public:
  MtlReader(const MtlDefinition& definition, const ImageLoader& load_image, Warnings& warnings)
      : location_(definition.location),
        unread_(definition.statements),
        load_image_(load_image),
        warnings_(warnings),
        is_from_blender_(definition.location.file->contents().starts_with("# Blender")) {}

  Material read(const ModelInfo& model_info) && {
    Material material{.emission = color("ke", "map_ke", 0, non_negative)};
    material.opacity = opacity(model_info);
    const Textured<Rgb> base = base_color(model_info);
    material.bsdf_params = read_bsdf(base, material.opacity);
    // Blender writes a map_d wherever it uses an alpha.
    if (base.texture && base.texture->image && !material.opacity.texture && !is_from_blender_ &&
        !material.encloses_solid()) {
      material.opacity.texture = base.texture;
      material.opacity.texture->channel = Channel::alpha;
      material.opacity.texture->gain = 1;
      material.opacity.texture->bias = 0;
    }
    read_bump_and_normal_maps(material, model_info);
    for (const auto& [keyword, location] : unread_) {
      if (std::ranges::count(silently_ignored_statements, keyword) > 0) continue;
      warnings_.add(location, fmt::format("the MTL statement {} is ignored", quote(keyword)));
    }
    return material;
  }

 private:
  std::optional<SourceLocation> take(std::string_view keyword) {
    const auto found = unread_.find(keyword);
    return found == unread_.end() ? std::nullopt : std::optional(unread_.extract(found).mapped());
  }

  /// Takes a statement of three numbers, where one number may stand for all three.
  std::optional<Rgb> triple(std::string_view keyword, const Range& range) {
    const std::optional<SourceLocation> location = take(keyword);
    if (!location) return std::nullopt;
    Scanner scanner(*location->file, location->offset);
    const std::optional<float> first = scanner.number_if_any();
    Rgb value(first.value_or(0));
    for (int i = 1; i < 3; ++i) value[i] = scanner.number_if_any().value_or(value[i]);
    if (const std::string_view rest = scanner.word(); first && !rest.empty() && !parse_loose_number<float>(rest))
      warnings_.add(*location, fmt::format("{} is not a number, so the rest of the line is ignored", quote(rest)));
    if (!first || !is_finite(value)) {
      const std::string_view word = Scanner(*location->file, location->offset).word();
      warnings_.add(*location, fmt::format("{} values are ignored", first ? "infinite and NaN" : quote(word)));
      return std::nullopt;
    }
    if (!is_in_range(value, range)) warnings_.add(*location, "MTL values that are out of range are clamped");
    return min(max(value, Rgb(static_cast<float>(range.lowest))), Rgb(static_cast<float>(range.highest)));
  }

  std::optional<float> number(std::string_view keyword, const Range& range = unit_interval) {
    const std::optional<Rgb> value = triple(keyword, range);
    return value ? std::optional(value->x) : std::nullopt;
  }

  std::optional<MapOptions> map_with_options(std::string_view keyword) {
    const std::optional<SourceLocation> location = take(keyword);
    if (!location) return std::nullopt;
    Scanner scanner(*location->file, location->offset);
    MapOptions options;
    while (options.take(scanner)) {
    }
    std::string_view name = scanner.rest_of_line();
    if (const std::string_view bare = without_comment(name); bare != name && !location->find(std::string(name))) {
      warnings_.corrected(correction::obj_materials);
      name = bare;
    }
    // Some exporters put -bm after the name.
    if (const size_t late = name.find(" -bm "); late != std::string_view::npos) {
      Scanner after(*location->file, location->file->location_of(name).offset + late);
      options.take(after);
      name = name.substr(0, late);
    }
    name = unquoted(name);
    if (name.empty() || name == "." || name.ends_with('\\') || name.ends_with('/')) return std::nullopt;
    options.texture.image = load_image_(std::string(name), location->file->location_of(name));
    map_from_bottom_left(options.texture, options.scale, options.offset);
    return options.texture.image ? std::optional(options) : std::nullopt;
  }

  Boxed<Texture> map(std::string_view keyword) {
    const std::optional<MapOptions> options = map_with_options(keyword);
    return options ? std::optional(options->texture) : std::nullopt;
  }

  /// Takes a colour and its map. The map is multiplied by the colour unless that is black, which exporters write where
  /// they have none.
  Textured<Rgb> color(std::string_view keyword, std::string_view map_keyword, float fallback, const Range& range) {
    const std::optional<Rgb> value = triple(keyword, range);
    const Boxed<Texture> texture = map(map_keyword);
    if (!texture) return value.value_or(Rgb(fallback));
    return {value && !is_zero(*value) ? *value : Rgb(1), texture};
  }

  /// Takes a number from 0 to 1 and its map. If there is a map, it replaces the number.
  Textured<float> fraction(std::string_view keyword, std::string_view map_keyword, float fallback) {
    const float value = number(keyword).value_or(fallback);
    const Boxed<Texture> texture = map(map_keyword);
    return {texture ? 1 : value, texture};
  }

  Textured<Rgb> base_color(const ModelInfo& model_info) {
    Textured<Rgb> base = color("kd", "map_kd", model_info.has_vertex_colors ? 1 : 0.8f, unit_interval);
    if (model_info.has_vertex_colors) (base.texture ? *base.texture : base.texture.emplace()).vertex_color = true;
    return base;
  }

  /// Takes the opacity. Tr should be 1 - d, but some exporters write d there, and nobody means to hide a model
  /// altogether.
  Textured<float> opacity(const ModelInfo& model_info) {
    const std::optional<float> transparency = number("tr");
    const float value = number("d").value_or(transparency == 1 ? 1 : 1 - transparency.value_or(0));
    const bool is_mistaken = value == 0 && (model_info.is_all_invisible || transparency == 0);
    if (is_mistaken) warnings_.corrected(correction::obj_opacity);
    return {is_mistaken ? 1 : value, map("map_d")};
  }

  /// Chooses the BSDF by the illumination model ("illum"). Glass resets `opacity`, by which MTL expresses transmission.
  BsdfParams read_bsdf(const Textured<Rgb>& base, Textured<float>& opacity) {
    const auto illum = static_cast<int>(number("illum", {0, 10}).value_or(2));
    const Textured<Rgb> specular = color("ks", "map_ks", 0, non_negative);
    const std::optional<float> exponent = number("ns", non_negative);
    const float ior = min(number("ni", non_negative).value_or(1), 8.0f);
    const std::optional<Rgb> filter = triple("tf", unit_interval);
    Principled material{.color = base, .ior = ior > 1 ? ior : 1.5f};
    if (exponent) material.roughness.value = roughness_of_exponent(*exponent);

    const Textured<float> gloss{min(2 * max_component(specular.value), 1.0f), specular.texture};
    const bool has_pbr_keys = std::ranges::any_of(std::array{"pr", "pm", "ps", "pc", "map_pr", "map_pm"},
                                                  [&](std::string_view keyword) { return unread_.contains(keyword); });
    if (is_from_blender_) {
      material.specular = gloss;
      material.transmission.value = sum(filter.value_or(Rgb(0))) / 3;
      if (exponent) material.roughness.value = 1 - sqrt(min(*exponent / 1000, 1.0f));
      if (illum == 3 || illum == 6) material.metallic.value = number("ka").value_or(1);
      read_blender_maps(material);
    }
    if (has_pbr_keys) read_pbr_extension(material);
    if (is_from_blender_) return material;

    if (ior > 1 && (illum == 6 || illum == 7 || ((illum == 4 || illum == 9) && opacity.value < 1))) {
      opacity.value = 1;
      const Rgb tint = filter && !is_zero(*filter) ? *filter : Rgb(1);
      return Dielectric{.ior = ior, .color = tint, .roughness = has_pbr_keys ? material.roughness : 0};
    }
    // Exporters write both black and white for a surface that is opaque.
    if (filter && !is_zero(*filter) && *filter != Rgb(1))
      warnings_.add(location_, "Tf is ignored on what is not glass");
    if (has_pbr_keys) return material;

    const bool is_mirror = illum == 3 || illum == 5 || illum == 8;
    if (is_mirror && max_component(specular.value) > max_component(base.value)) {
      return Conductor{.color = {min(specular.value, Rgb(1)), specular.texture}};
    }
    if (illum < 2 || is_zero(specular.value) || exponent == 0) return Diffuse{base};
    material.specular = gloss;
    return material;
  }

  void read_blender_maps(Principled& material) {
    if (const auto texture = map("map_ns")) material.roughness = {1, texture};
    if (const auto texture = map(unread_.contains("refl") ? "refl" : "map_refl")) material.metallic = {1, texture};
  }

  void read_pbr_extension(Principled& material) {
    const auto replace = [&](Textured<float>& value, std::string_view keyword, std::string_view map_keyword) {
      if (unread_.contains(keyword) || unread_.contains(map_keyword)) value = fraction(keyword, map_keyword, 0);
    };
    replace(material.roughness, "pr", "map_pr");
    replace(material.metallic, "pm", "map_pm");
    replace(material.clearcoat, "pc", "map_pc");
    replace(material.clearcoat_roughness, "pcr", "map_pcr");
    replace(material.anisotropy, "aniso", "map_aniso");
    material.anisotropy_rotation = 360 * number("anisor").value_or(0);
    material.sheen = color("ps", "map_ps", 0, unit_interval);
  }

  void read_bump_and_normal_maps(Material& material, const ModelInfo& model_info) {
    const auto either = [&](std::string_view keyword, std::string_view synonym) {
      const std::optional<MapOptions> first = map_with_options(keyword);
      const std::optional<MapOptions> second = map_with_options(synonym);
      return first ? first : second;
    };
    if (const auto bump = either("map_bump", "bump")) {
      const float diagonal = model_info.bounds.is_empty() ? 0 : length(model_info.bounds.size());
      material.bump = {bump->multiplier * bump_per_diagonal * diagonal, bump->texture};
      material.bump_scales = true;
      material.normal_strength = Vec2(clamp(bump->multiplier, -1000.0f, 1000.0f));
    }
    if (const auto normals = either("norm", "map_kn")) {
      material.normal_map = normals->texture;
      material.normal_strength = Vec2(normals->multiplier);
    }
  }

  SourceLocation location_;
  std::map<std::string, SourceLocation, std::less<>> unread_;
  const ImageLoader& load_image_;
  Warnings& warnings_;
  bool is_from_blender_;  ///< Blender gives Ns, Ka, Tf and some maps meanings of its own.
};

/// Whether an image seems to be a normal map. On average such a map points straight out, which is a pale blue.
bool looks_like_normals(const Texels& texels) {
  if (texels.channels != 4 || texels.depth == TexelDepth::real) return false;
  const size_t width = texels.depth == TexelDepth::word ? 2 : 1;
  DVec3 total(0);
  for (size_t red = width - 1; red < texels.bytes.size(); red += 4 * width) {
    total += DVec3(texels.bytes[red], texels.bytes[red + width], texels.bytes[red + 2 * width]);
  }
  return total.z > 1.1 * max(total.x, total.y);
}

}  // namespace

bool is_invisible(const MaterialLibrary& library, const std::string& name) {
  Warnings discarded;
  const MtlDefinition* definition = library.find(name, discarded);
  if (definition == nullptr || !definition->statements.contains("d")) return false;
  const SourceLocation& location = definition->statements.at("d");
  return Scanner(*location.file, location.offset).number_if_any() == 0;
}

Material read_mtl_material(const MtlDefinition& definition, const ModelInfo& model_info, const ImageLoader& load_image,
                           Warnings& warnings) {
  return MtlReader(definition, load_image, warnings).read(model_info);
}

Material adjusted_for_images(Material material, Warnings& warnings) {
  if (Boxed<Texture>& mask = material.opacity.texture; mask && mask->channel == Channel::alpha) {
    // An alpha of 0 all over is a fourth channel that nobody filled in.
    const Vec2 alphas = mask->image->alpha_range();
    alphas.x == 1 || alphas.y == 0 ? mask.reset() : warnings.corrected(correction::obj_opacity);
  }
  if (material.bump.texture && looks_like_normals(material.bump.texture->image->texels())) {
    if (!material.normal_map) material.normal_map = material.bump.texture;
    material.bump = 0;
    material.bump_scales = false;
  }
  return material;
}

}  // namespace twinray::io
