#pragma once

#include "scene/io/formats/gltf/deformable_mesh.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io::gltf {

/// The file's UV sets that become a mesh's first and second.
using UvSets = std::array<uint32_t, 2>;

/// A primitive as one node uses it.
struct PrimitiveUse {
  Item primitive;
  UvSets uv_sets;
  uint32_t node;  ///< This node gives the morph weights.
  Item skin;
};

/// Whether the primitive has positions, and is neither points nor lines.
bool has_triangles(const Item& primitive);
bool has_points_or_lines(const Item& primitive);

/// Returns the number of triangles that the primitive's accessors declare, without reading them.
uint64_t triangle_count(const Item& primitive, const Document& document);

/// Reads a primitive, without the morph targets that its node never uses.
DeformableMesh read_primitive(const PrimitiveUse& use, const Document& document, const Rig& rig);

/// Reads a primitive of points or lines, in its pose at one moment.
PolygonMesh read_points_or_lines(const PrimitiveUse& use, const Document& document, const Rig& rig, Moment moment);

}  // namespace twinray::io::gltf
