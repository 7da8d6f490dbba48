#pragma once

#include <unordered_map>

#include "render/flatten/storage/flat_scene.h"
#include "render/flatten/storage/pool.h"
#include "scene/query/placement.h"

namespace twinray {

/// Stores the vertex attributes of each mesh: normals, UVs, colours, tangents and motion keys. They are stored once and
/// in object space, so that moving or instancing a mesh does not touch them.
class AttributeStore {
 public:
  explicit AttributeStore(FlatArrays& arrays)
      : faces_(arrays.faces),
        vertices_(arrays.vertices),
        vertex_extras_(arrays.vertex_extras),
        tangents_(arrays.tangents),
        vertex_keys_(arrays.vertex_keys) {}

  /// Drops the meshes that no shape uses any more, and adds the new ones. A mesh gets tangents once one of its
  /// materials needs them; `needs_tangents` is indexed by flat material.
  void update(std::span<const PlacedShape> shapes, const std::vector<bool>& needs_tangents);

  /// Sets an object's attribute offsets and flags to those of its mesh.
  void bind(const Mesh& mesh, kernel::Object& object) const;

 private:
  struct Entry {
    SharedMesh mesh;  ///< Held so that no other mesh can take its address.
    Run faces, vertices, vertex_extras, vertex_keys, tangents;
  };

  Entry store(const SharedMesh& mesh);
  void add_tangents(Entry& entry);

  Pool<UVec3> faces_;
  Pool<kernel::Vertex> vertices_;
  Pool<kernel::VertexExtras> vertex_extras_;
  Pool<Vec4> tangents_;
  Pool<kernel::VertexKey> vertex_keys_;
  std::unordered_map<const Mesh*, Entry> entries_;
};

}  // namespace twinray
