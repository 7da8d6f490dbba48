#pragma once

#include <unordered_map>

#include "render/flatten/storage/flat_scene.h"
#include "render/flatten/storage/pool.h"
#include "scene/query/placement.h"

namespace twinray {

/// Keeps each mesh's attributes once, in its own space, so that no transform touches them.
class AttributeStore {
 public:
  explicit AttributeStore(FlatArrays& arrays)
      : faces_(arrays.faces), vertices_(arrays.vertices), paints_(arrays.vertex_extras), tangents_(arrays.tangents) {}

  /// Drops the meshes that no shape has any more, and adds the new ones. A mesh gets tangents once it has a material
  /// for which `needs_tangents` is set, by the index in the flat table.
  void update(std::span<const PlacedShape> shapes, const std::vector<bool>& needs_tangents);

  /// Points an object at its mesh's attributes.
  void describe(const Mesh& mesh, kernel::Object& object) const;

 private:
  struct Entry {
    SharedMesh mesh;  ///< Held so that no other mesh can take its address.
    Run faces, vertices, vertex_extras, tangents;
  };

  Entry store(const SharedMesh& mesh);
  void add_tangents(Entry& entry);

  Pool<UVec3> faces_;
  Pool<kernel::Vertex> vertices_;
  Pool<kernel::VertexExtras> paints_;
  Pool<Vec4> tangents_;
  std::unordered_map<const Mesh*, Entry> entries_;
};

}  // namespace twinray
