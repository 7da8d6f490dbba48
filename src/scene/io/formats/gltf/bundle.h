#pragma once

#include "scene/graph/loaded_file.h"
#include "scene/io/formats/gltf/document.h"

namespace twinray::io::gltf {

/// Returns a GLB file with these chunks.
std::string glb_of(std::string_view json, std::string_view binary);

/// Returns the function for LoadedFile::pack, which stores a copy of the glTF file beside a saved scene. It keeps the
/// file and all that it names as they are now, including the images of every variant.
decltype(LoadedFile::pack) bundle_of(const Document& document);

}  // namespace twinray::io::gltf
