#pragma once

#include "scene/io/importer/file_contents.h"

namespace twinray::io {

/// The first node and the first material of a file. All later ones must be that file's too, and no other's.
struct FirstIds {
  size_t node, material;

  static FirstIds after(const Scene& scene) { return {scene.nodes().size(), scene.materials().size()}; }
};

/// Applies `fit`, `lights` and `two_sided` to a file whose meshes have been read. Throws InputError.
void normalize(Scene& scene, FileContents& contents, FirstIds first, const Normalization& normalization);

}  // namespace twinray::io
