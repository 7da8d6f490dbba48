#pragma once

namespace twinray::test {

/// A glTF file of two blocks, the seat and the back of a sofa that stands on the ground. It is grey, and has the
/// material variants Navy and Ochre.
inline constexpr const char* sofa_gltf = R"({
  "asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_variants"],
  "extensions": {"KHR_materials_variants": {"variants": [{"name": "Navy"}, {"name": "Ochre"}]}},
  "scenes": [{"nodes": [0, 1]}],
  "nodes": [{"name": "seat", "mesh": 0, "scale": [1, 0.5, 1]},
            {"name": "back", "mesh": 0, "scale": [1, 1, 0.25], "translation": [0, 0, -0.625]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0, "extensions": {
    "KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}, {"material": 2, "variants": [1]}]}}}]}],
  "materials": [
    {"name": "grey", "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.3, 0.3, 0.3, 1]}},
    {"name": "navy", "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.02, 0.05, 0.4, 1]}},
    {"name": "ochre", "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.6, 0.3, 0.02, 1]}}],
  "accessors": [
    {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [-1, 0, -0.5], "max": [1, 1, 0.5]},
    {"bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 96}, {"buffer": 0, "byteOffset": 96, "byteLength": 36}],
  "buffers": [{"byteLength": 132, "uri": "data:application/octet-stream;base64,)"
                                         "AACAvwAAAAAAAAC/AACAvwAAAAAAAAA/AACAvwAAgD8AAAC/AACAvwAAgD8AAAA/AACAPw"
                                         "AAAAAAAAC/AACAPwAAAAAAAAA/AACAPwAAgD8AAAC/AACAPwAAgD8AAAA/AAEDAAMCBAYH"
                                         "BAcFAAQFAAUBAgMHAgcGAAIGAAYEAQUHAQcD"
                                         R"("}]})";

}  // namespace twinray::test
