#include "scene/io/formats/gltf/materials.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/conversions.h"
#include "scene/io/formats/gltf/own_extension.h"

namespace twinray::io::gltf {
namespace {

class MaterialReader {
 public:
  MaterialReader(const Item& item, bool has_vertex_colors, Textures& textures, Warnings& warnings)
      : item_(item), has_vertex_colors_(has_vertex_colors), textures_(textures), warnings_(warnings) {}

  Material read() {
    const bool is_double_sided = item_.flag("doubleSided");
    Material material{.emits_both_sides = is_double_sided, .cull_back = !is_double_sided};
    const Item glossy = extension("pbrSpecularGlossiness");
    const Base base = glossy ? base_of(glossy, "diffuse") : base_of(item_["pbrMetallicRoughness"], "baseColor");
    read_opacity(base, material);
    if (extension("unlit")) {
      material.bsdf_params = Diffuse{Rgb(0)};
      material.emission = base.color;
      material.unlit = true;
      return material;
    }

    material.normal_map = texture(item_, "normalTexture");
    material.normal_strength = Vec2(number(item_["normalTexture"], "scale", 1, {-1000, 1000}));
    material.emission = color(item_, "emissiveFactor", "emissiveTexture", 0, non_negative);
    material.emission.value *= number(extension("emissive_strength"), "emissiveStrength", 1, {0, 1e18});

    Principled surface{.color = base.color};
    glossy ? read_specular_glossiness(glossy, surface) : read_metallic_roughness(surface);
    read_layers(surface);
    read_glass(surface, material);
    material.bsdf_params = surface;
    return material;
  }

  /// Returns the UV sets that the material's textures use. It is valid only after read().
  UvSets uv_sets() const { return {uv_sets_[0].value_or(0), uv_sets_[1].value_or(1)}; }

 private:
  struct Base {
    Textured<Rgb> color;
    float alpha;
  };

  Item extension(const std::string& name) const { return item_.extension("KHR_materials_" + name); }

  template <typename Value>
  Value clamped(const Item& holder, Value value, const Range& range) const {
    if (!is_in_range(value, range))
      warnings_.add(holder.location(), "material values that are out of range are clamped");
    return glm::clamp(value, Value(static_cast<float>(range.lowest)), Value(static_cast<float>(range.highest)));
  }

  float number(const Item& holder, std::string_view key, float fallback, const Range& range = unit_interval) const {
    return clamped(holder, holder.number(key, fallback), range);
  }

  Boxed<Texture> texture(const Item& holder, std::string_view key, Channel channel = Channel::automatic) {
    Boxed<Texture> result = textures_.read(holder[key]);
    if (!result) return result;
    result->channel = channel;
    result->uv_set = slot_for(result->uv_set, holder);
    return result;
  }

  /// Returns which of a mesh's two UV slots holds one of the file's UV sets. Sets 0 and 1 keep their numbers where they
  /// can.
  uint32_t slot_for(uint32_t set, const Item& holder) {
    const uint32_t preferred = min(set, 1U);
    for (const std::optional<uint32_t> wanted : {std::optional(set), std::optional<uint32_t>()}) {
      for (const uint32_t slot : {preferred, 1 - preferred}) {
        if (uv_sets_[slot] != wanted) continue;
        uv_sets_[slot] = set;
        return slot;
      }
    }
    warnings_.add(holder.location(), "a material can have two UV sets, so textures on a third take the first");
    return 0;
  }

  /// Reads a number from 0 to 1 and its texture, from the keys NAMEFactor and NAMETexture.
  Textured<float> fraction(const Item& holder, const std::string& name, float fallback, Channel channel) {
    return {number(holder, name + "Factor", fallback), texture(holder, name + "Texture", channel)};
  }

  Textured<Rgb> color(const Item& holder, std::string_view factor, std::string_view map, float fallback,
                      const Range& range) {
    return {clamped(holder, holder.vector(factor, Rgb(fallback)), range), texture(holder, map)};
  }

  Base base_of(const Item& holder, const std::string& name) {
    const Vec4 factor = clamped(holder, holder.vector(name + "Factor", Vec4(1)), unit_interval);
    Boxed<Texture> map = texture(holder, name + "Texture");
    if (has_vertex_colors_) (map ? *map : map.emplace()).vertex_color = true;
    return {{Rgb(factor), map}, factor.w};
  }

  void read_opacity(const Base& base, Material& material) const {
    constexpr std::array<std::string_view, 3> modes{"OPAQUE", "MASK", "BLEND"};
    const auto entry = item_.find("alphaMode");
    const std::string_view mode = modes[entry ? entry->as_choice("alpha mode", modes) : 0];
    const float cutoff = number(item_, "alphaCutoff", 0.5f, non_negative);
    if (mode == "OPAQUE" || (mode == "MASK" && cutoff == 0)) return;
    material.opacity = {mode == "MASK" && cutoff > 1 ? 0 : base.alpha, base.color.texture};
    if (material.opacity.texture) material.opacity.texture->channel = Channel::alpha;
    if (mode == "MASK") material.opacity_cutoff = min(cutoff, 1.0f);
  }

  void read_metallic_roughness(Principled& surface) {
    const Item holder = item_["pbrMetallicRoughness"];
    surface.metallic = {number(holder, "metallicFactor", 1),
                        texture(holder, "metallicRoughnessTexture", Channel::blue)};
    surface.roughness = {number(holder, "roughnessFactor", 1),
                         texture(holder, "metallicRoughnessTexture", Channel::green)};

    const Item specular = extension("specular");
    surface.specular = fraction(specular, "specular", 1, Channel::alpha);
    surface.specular_color = color(specular, "specularColorFactor", "specularColorTexture", 1, {0, 1000});

    // An index of 0 stands for infinity. So do the large ones that converters from specular-glossiness write.
    const float ior = number(extension("ior"), "ior", 1.5f, non_negative);
    if (ior > 0 && ior <= 8) {
      surface.ior = clamped(item_, ior, {1, 8});
    } else {
      surface.specular_color.value =
          min(surface.specular_color.value * square((ior - 1) / (ior + 1)), Rgb(1)) / default_f0;
    }
  }

  /// Reads KHR_materials_pbrSpecularGlossiness. Its specular colour is the reflectance at normal incidence, which a
  /// dielectric has if its own is scaled up.
  void read_specular_glossiness(const Item& holder, Principled& surface) {
    surface.specular_color = color(holder, "specularFactor", "specularGlossinessTexture", 1, unit_interval);
    surface.specular_color.value /= default_f0;
    const float glossiness = number(holder, "glossinessFactor", 1);
    surface.roughness = {1 - glossiness, texture(holder, "specularGlossinessTexture", Channel::alpha)};
    if (!surface.roughness.texture) return;
    surface.roughness.value = 1;
    surface.roughness.texture->gain = -glossiness;
    surface.roughness.texture->bias = 1;
  }

  void read_layers(Principled& surface) {
    const Item coat = extension("clearcoat");
    surface.clearcoat = fraction(coat, "clearcoat", 0, Channel::red);
    surface.clearcoat_roughness = fraction(coat, "clearcoatRoughness", 0, Channel::green);
    surface.clearcoat_normal_map = texture(coat, "clearcoatNormalTexture");
    surface.clearcoat_normal_strength = number(coat["clearcoatNormalTexture"], "scale", 1, {-1000, 1000});
    if (surface.clearcoat_normal_strength != 1) warnings_.corrected(correction::coat_normals);
    if (const Item sheen = extension("sheen")) {
      surface.sheen = color(sheen, "sheenColorFactor", "sheenColorTexture", 0, unit_interval);
      surface.sheen_roughness = fraction(sheen, "sheenRoughness", 0, Channel::alpha);
    }

    const Item film = extension("iridescence");
    constexpr Range thicknesses{0, 10000};
    surface.iridescence = fraction(film, "iridescence", 0, Channel::red);
    surface.film_ior = number(film, "iridescenceIor", 1.3f, {1, 8});
    surface.film_thickness_min = number(film, "iridescenceThicknessMinimum", 100, thicknesses);
    surface.film_thickness = {number(film, "iridescenceThicknessMaximum", 400, thicknesses),
                              texture(film, "iridescenceThicknessTexture", Channel::green)};

    const Item anisotropy = extension("anisotropy");
    surface.anisotropy = {number(anisotropy, "anisotropyStrength", 0),
                          texture(anisotropy, "anisotropyTexture", Channel::blue)};
    surface.anisotropy_map = texture(anisotropy, "anisotropyTexture");
    const float turns = anisotropy.number("anisotropyRotation", 0) / (2 * pi);
    surface.anisotropy_rotation = 360 * (turns - floor(turns));
  }

  /// Reads transmission and volume. The thickness is meant for rasterisers, and here only tells whether the glass is
  /// thin.
  void read_glass(Principled& surface, Material& material) {
    const Item leaf = extension("diffuse_transmission");
    surface.diffuse_transmission = fraction(leaf, "diffuseTransmission", 0, Channel::alpha);
    surface.diffuse_transmission_color =
        color(leaf, "diffuseTransmissionColorFactor", "diffuseTransmissionColorTexture", 1, unit_interval);

    surface.transmission = fraction(extension("transmission"), "transmission", 0, Channel::red);
    // An animation may raise the transmission from 0, and must then find the wall as thin as it will be.
    if (surface.transmission.value == 0 && !(item_.is_animated() && extension("transmission"))) return;
    const Item volume = extension("volume");
    surface.thin = volume.number("thicknessFactor", 0) == 0;
    if (surface.thin) return;

    material.cull_back = false;
    surface.dispersion = number(extension("dispersion"), "dispersion", 0, {0, 20});
    const Rgb transmittance = clamped(volume, volume.vector("attenuationColor", Rgb(1)), unit_interval);
    const float distance = volume.number("attenuationDistance", 0);
    if (!(distance > 0) || transmittance == Rgb(1)) return;
    Medium& medium = material.medium.emplace();
    for (int i = 0; i < 3; ++i)
      medium.absorption[i] = min(abs(portable::log(max(transmittance[i], 1e-30f))) / distance, 1e9f);
  }

  const Item& item_;
  bool has_vertex_colors_;
  Textures& textures_;
  Warnings& warnings_;
  std::array<std::optional<uint32_t>, 2> uv_sets_;
};

}  // namespace

Materials::Materials(const Document& document, const Selection& selection, const PropertyAnimations& animations,
                     Importer& importer)
    : document_(document),
      selection_(selection),
      animations_(animations),
      importer_(importer),
      textures_(document, importer) {
  if (selection.choices.variant)
    variant_ =
        document.file().with_error_context([&] { return document.variants.index_of(*selection.choices.variant); });
  for (size_t mesh = 0; mesh < document.meshes.size(); ++mesh) {
    for (const Item& primitive : document.meshes[mesh].items("primitives")) {
      if (primitive["attributes"].find("COLOR_0")) vertex_colored_.insert(index_for(primitive));
    }
  }
}

Materials::Added Materials::of(const Item& primitive) {
  const std::optional<uint32_t> index = index_for(primitive);
  if (const auto known = added_.find(index); known != added_.end()) return known->second;

  const Item item = index ? document_.materials[*index] : Item();
  MaterialReader reader(item, vertex_colored_.contains(index), textures_, importer_.warnings());
  const Item own = item.extension(own_extension);
  Material material = own ? read_own_material(own, references()) : reader.read();
  const auto read_again = [&](const Item& animated) {
    return MaterialReader(animated, vertex_colored_.contains(index), textures_, importer_.warnings()).read();
  };
  if (const SharedSamples<Material> animation = animations_.sample<Material>(item, read_again)) {
    material = animation->at(selection_.time.value_or(0), material);
    if (selection_.playback != Playback::never) material.animation = animation;
  }
  material.name = item.text("name", index ? fmt::format("material-{}", *index) : "default");
  has_bright_emission_ = has_bright_emission_ || max_component(material.emission.value) > 1;
  const MaterialId id = importer_.add_material(std::move(material), (item ? item : primitive).location());
  return added_[index] = {id, reader.uv_sets()};
}

std::optional<uint32_t> Materials::index_for(const Item& primitive) const {
  std::optional<json::Entry> reference = primitive.find("material");
  for (const Item& mapping : primitive.extension("KHR_materials_variants").items("mappings")) {
    const auto is_chosen = [&](const json::Entry& variant) { return variant.as_whole_number({}) == variant_; };
    if (std::ranges::any_of(mapping.list("variants"), is_chosen)) reference = mapping.require("material");
  }
  return reference ? std::optional(document_.materials.index_of(*reference)) : std::nullopt;
}

}  // namespace twinray::io::gltf
