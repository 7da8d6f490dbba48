#pragma once

#include <unordered_map>

#include "render/flatten/shading/materials.h"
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
        vertex_keys_(arrays.vertex_keys),
        curve_points_(arrays.curve_points),
        attributes_(arrays.attributes),
        attribute_values_(arrays.attribute_values) {}

  /// Drops the meshes that no shape uses any more, and adds the new ones. A mesh gets tangents and graph inputs once
  /// one of its materials needs them; `needs` is indexed by flat material.
  void update(std::span<const PlacedShape> shapes, std::span<const MeshNeeds> needs);

  /// Sets an object's attribute offsets and flags to those of its mesh.
  void bind(const Mesh& mesh, kernel::Object& object) const;

  /// A mesh's records in SceneView::attributes.
  Run graph_inputs_of(const Mesh& mesh) const { return entries_.at(&mesh).attributes; }

 private:
  struct Entry {
    SharedMesh mesh;  ///< Held so that no other mesh can take its address.
    Run faces, vertices, vertex_extras, vertex_keys, tangents, curve_points, attributes, attribute_values;
  };

  Entry store(const SharedMesh& mesh);
  void store_curves(Entry& entry);
  void add_tangents(Entry& entry);
  void add_graph_inputs(Entry& entry);

  Pool<UVec3> faces_;
  Pool<kernel::Vertex> vertices_;
  Pool<kernel::VertexExtras> vertex_extras_;
  Pool<Vec4> tangents_;
  Pool<kernel::VertexKey> vertex_keys_;
  Pool<Vec4> curve_points_;
  Pool<kernel::MeshAttribute> attributes_;
  Pool<float> attribute_values_;
  std::unordered_map<const Mesh*, Entry> entries_;
};

}  // namespace twinray
