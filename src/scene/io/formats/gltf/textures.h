#pragma once

#include "scene/io/formats/gltf/document.h"
#include "scene/io/formats/json/fields.h"

namespace twinray::io::gltf {

/// A file's textures. Each image is read when it is first needed.
class Textures {
 public:
  Textures(const Document& document, Importer& importer) : document_(document), importer_(importer) {}

  /// Reads a textureInfo object. The result's `uv_set` is the file's, and may be above 1. Returns nothing if the object
  /// or its image is absent.
  Boxed<Texture> read(const Item& info);

  /// Returns callbacks that name an image by its index in the file, as a string.
  json::References references();

 private:
  /// With TWINRAY_scene, it may be a set of UDIM tiles.
  SharedImage image(uint32_t index);
  SharedImage single_image(uint32_t index);

  const Document& document_;
  Importer& importer_;
  std::map<uint32_t, SharedImage> images_;
};

}  // namespace twinray::io::gltf
