#pragma once

#include "scene/elements/mesh.h"
#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// Appends a Shape "curve" to a mesh of linear strands, in pieces that stray from it by a small part of its width.
void add_curve(const Statement& shape, const Document& document, MeshData& curves);

}  // namespace twinray::io::pbrt
