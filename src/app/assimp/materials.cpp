#include "app/assimp/materials.h"

#include <fmt/format.h>

#include <optional>

#include "scene/io/common/conversions.h"

namespace twinray::assimp {
namespace {

template <typename Value>
std::optional<Value> property(const aiMaterial& material, const char* key, unsigned type = 0, unsigned index = 0) {
  Value value{};
  return material.Get(key, type, index, value) == AI_SUCCESS ? std::optional(value) : std::nullopt;
}

float clamped(float value, float highest = 1) { return value > 0 ? min(value, highest) : 0; }

std::string color_text(const aiColor3D& color, float highest = 1) {
  return numbers(clamped(color.r, highest), clamped(color.g, highest), clamped(color.b, highest));
}

/// Returns the texture if there is one, and otherwise the value. In these formats a texture replaces its value.
std::string texture_or(const ObjectText& texture, const std::string& value) {
  return texture == ObjectText() ? value : texture.text();
}

std::string uri_of(std::string_view path) {
  std::string uri;
  for (const char letter : path) {
    const auto byte = static_cast<uint8_t>(letter);
    uri += byte > ' ' && byte < 127 && letter != '%' ? std::string(1, letter) : fmt::format("%{:02x}", byte);
  }
  return uri;
}

/// Assimp leaves the values of 3ds Max's PBR material under the names that they have in the file.
template <typename Value>
std::optional<Value> of_3ds_max(const aiMaterial& material, const std::string& name) {
  return property<Value>(material, ("$raw.3dsMax|main|" + name).c_str());
}

}  // namespace

std::string Materials::of(const aiMesh& mesh) {
  std::string& index = materials_[{mesh.mMaterialIndex, mesh.HasVertexColors(0)}];
  if (!index.empty()) return index;
  const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
  return index = glb_.add("materials", object({{"name", text_of(material.GetName().C_Str())},
                                               {"extensions", own_extension(convert(material, mesh))}}));
}

std::string Materials::image(const std::string& path) {
  std::string& index = images_[path];
  if (!index.empty()) return index;
  ObjectText item = object({{"name", text_of(path)}});
  if (const aiTexture* embedded = scene_.GetEmbeddedTexture(path.c_str());
      embedded != nullptr && embedded->mHeight == 0) {
    item.add("bufferView", glb_.add_view({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}));
  } else {
    item.add("uri", text_of(uri_of(path)));
  }
  return index = text_of(glb_.add("images", item));
}

ObjectText Materials::texture(const aiMaterial& material, std::initializer_list<aiTextureType> kinds) {
  for (const aiTextureType kind : kinds) {
    aiString path;
    if (material.GetTexture(kind, 0, &path) != AI_SUCCESS || path.length == 0) continue;
    if (material.GetTextureCount(kind) > 1) glb_.warn("of layered textures, only the first is used");
    ObjectText result = object({{"image", image(path.C_Str())}});
    if (property<int>(material, AI_MATKEY_UVWSRC(kind, 0)) == 1) result.add("uv_set", "1");
    for (const auto& [key, mode] : {std::pair{"wrap", property<int>(material, AI_MATKEY_MAPPINGMODE_U(kind, 0))},
                                    {"wrap_v", property<int>(material, AI_MATKEY_MAPPINGMODE_V(kind, 0))}}) {
      const bool repeats = mode.value_or(aiTextureMapMode_Wrap) == aiTextureMapMode_Wrap;
      result.add(key, text_of(repeats ? "repeat" : (mode == aiTextureMapMode_Mirror ? "mirror" : "clamp")));
    }
    if (const auto transform = property<aiUVTransform>(material, AI_MATKEY_UVTRANSFORM(kind, 0))) {
      if (transform->mRotation != 0) glb_.warn("the rotation of a texture is ignored");
      Texture mapped;
      io::map_from_bottom_left(mapped, {transform->mScaling.x, transform->mScaling.y},
                               {transform->mTranslation.x, transform->mTranslation.y});
      result.add("scale", numbers(mapped.scale.x, mapped.scale.y));
      result.add("offset", numbers(mapped.offset.x, mapped.offset.y));
    }
    return result;
  }
  return {};
}

ObjectText Materials::convert(const aiMaterial& material, const aiMesh& mesh) {
  const auto color = [&](const char* key, unsigned type = 0, unsigned index = 0) {
    return property<aiColor3D>(material, key, type, index);
  };
  const auto scalar = [&](const char* key, unsigned type = 0, unsigned index = 0) {
    return property<float>(material, key, type, index);
  };
  const auto either = [](const auto& first, const auto& second) { return first ? first : second; };

  ObjectText base = texture(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
  const bool has_base_image = base != ObjectText();
  const ObjectText cut_out = texture(material, {aiTextureType_OPACITY});
  const ObjectText alpha = base;
  if (mesh.HasVertexColors(0)) base.add("vertex_color", "true");
  const auto base_color = either(either(of_3ds_max<aiColor3D>(material, "basecolor"), color(AI_MATKEY_BASE_COLOR)),
                                 color(AI_MATKEY_COLOR_DIFFUSE));

  const ObjectText roughness_map = texture(material, {aiTextureType_DIFFUSE_ROUGHNESS});
  const ObjectText metallic_map = texture(material, {aiTextureType_METALNESS});
  const auto metallic = either(of_3ds_max<float>(material, "metalness"), scalar(AI_MATKEY_METALLIC_FACTOR));
  const auto roughness = either(of_3ds_max<float>(material, "roughness"), scalar(AI_MATKEY_ROUGHNESS_FACTOR));
  const float exponent = clamped(scalar(AI_MATKEY_SHININESS).value_or(0), 1e6f);
  const aiColor3D highlight = color(AI_MATKEY_COLOR_SPECULAR).value_or(aiColor3D(0.5f));
  const bool is_pbr = metallic || roughness_map != ObjectText() || metallic_map != ObjectText();
  const float specular = exponent > 0 || roughness ? clamped(2 * std::max({highlight.r, highlight.g, highlight.b})) : 0;

  ObjectText result =
      object({{"type", text_of("principled")},
              {"color", texture_or(base, color_text(base_color.value_or(aiColor3D(0.8f))))},
              {"metallic", texture_or(metallic_map, number(clamped(metallic.value_or(0))))},
              {"roughness",
               texture_or(roughness_map, number(clamped(roughness.value_or(io::roughness_of_exponent(exponent)))))},
              {"specular", number(is_pbr ? 1 : specular)},
              {"emission", texture_or(texture(material, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}),
                                      color_text(color(AI_MATKEY_COLOR_EMISSIVE).value_or(aiColor3D(0)), 1e9f))}});

  // Exporters disagree on which way opacity runs, and no material is meant to be wholly invisible.
  const float opacity = clamped(scalar(AI_MATKEY_OPACITY).value_or(1));
  if (cut_out == ObjectText() && has_base_image && (opacity == 0 || opacity == 1)) {
    ObjectText own_alpha = alpha;
    own_alpha.add("channel", text_of("alpha"));
    result.add("opacity", own_alpha);
  } else {
    result.add("opacity", texture_or(cut_out, number(opacity > 0 ? opacity : 1)));
  }

  result.add("normal_map", texture(material, {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS}));
  if (ObjectText bump = texture(material, {aiTextureType_HEIGHT}); bump != ObjectText() && !result.has("normal_map")) {
    // These formats give a bump map no height, so it gets a thousandth of the mesh's diagonal, as in an MTL file.
    bump.add("factor", number(clamped((mesh.mAABB.mMax - mesh.mAABB.mMin).Length() / 1000, 1e9f)));
    result.add("bump", bump);
    result.add("bump_scales", "true");
  }
  return result;
}

}  // namespace twinray::assimp
