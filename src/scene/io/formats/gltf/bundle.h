#pragma once

#include "scene/graph/loaded_file.h"
#include "scene/io/formats/gltf/document.h"

namespace twinray::io::gltf {

/// For LoadedFile::pack. It keeps the file and all that it names, the images of every variant included, as they are
/// now.
decltype(LoadedFile::pack) bundle_of(const Document& document);

}  // namespace twinray::io::gltf
