#pragma once

#include <unordered_map>

#include "render/flatten/flat_scene.h"
#include "render/flatten/pool.h"
#include "scene/placement.h"

namespace twinray {

/// Keeps each mesh's normals and UVs once, in its own space, so that no transform touches them.
class AttributeStore {
 public:
  explicit AttributeStore(FlatArrays& arrays) : faces_(arrays.faces), vertices_(arrays.vertices) {}

  /// Drops the meshes that no shape has any more, and adds the new ones.
  void update(std::span<const PlacedShape> shapes);

  /// Points an object at its mesh's attributes.
  void describe(const Mesh& mesh, kernel::Object& object) const;

 private:
  struct Entry {
    SharedMesh mesh;  ///< Held so that no other mesh can take its address.
    Run faces;
    Run vertices;
  };

  Entry store(const SharedMesh& mesh);

  Pool<UVec3> faces_;
  Pool<kernel::Vertex> vertices_;
  std::unordered_map<const Mesh*, Entry> entries_;
};

}  // namespace twinray
