#pragma once

#include <map>

#include "scene/io/formats/gltf/accessor.h"

namespace twinray::io::gltf {

/// Decodes a buffer view that has this EXT_meshopt_compression object.
std::string decode_meshopt(const Item& extension, std::string_view compressed);

struct DracoMesh {
  std::vector<uint32_t> indices;
  std::map<std::string, AccessorData, std::less<>> attributes;  ///< The keys are the names in the primitive.
};

/// Decodes a primitive that has KHR_draco_mesh_compression.
DracoMesh decode_draco(const Item& primitive, const Document& document);

}  // namespace twinray::io::gltf
