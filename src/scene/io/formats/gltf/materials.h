#pragma once

#include "scene/io/formats/gltf/primitive.h"
#include "scene/io/formats/gltf/property_animations.h"
#include "scene/io/formats/gltf/textures.h"

namespace twinray::io::gltf {

/// A file's materials. Each is added to the scene when a primitive first needs it.
class Materials {
 public:
  struct Added {
    MaterialId id;
    UvSets uv_sets;
  };

  Materials(const Document& document, const Selection& selection, const PropertyAnimations& animations,
            Importer& importer);

  Added of(const Item& primitive);

  /// Returns the callback that reads the images of TWINRAY_scene.
  json::References references() { return textures_.references(); }

  /// Whether any material that has been added emits more brightly than white.
  bool has_bright_emission() const { return has_bright_emission_; }

 private:
  std::optional<uint32_t> index_for(const Item& primitive) const;

  const Document& document_;
  const Selection& selection_;
  const PropertyAnimations& animations_;
  Importer& importer_;
  Textures textures_;
  std::optional<uint32_t> variant_;
  /// The materials that some primitive with vertex colours uses. An empty index is the default material.
  std::set<std::optional<uint32_t>> vertex_colored_;
  std::map<std::optional<uint32_t>, Added> added_;
  bool has_bright_emission_ = false;
};

}  // namespace twinray::io::gltf
