#pragma once

#include "scene/io/formats/gltf/figure.h"

namespace twinray::io::gltf {

/// The file's UV sets that become a mesh's first and second.
using UvSets = std::array<uint32_t, 2>;

/// A primitive as one node shows it.
struct PrimitiveUse {
  Item primitive;
  UvSets uv_sets;
  uint32_t node;  ///< Whose weights it has.
  Item skin;
};

/// False for points and lines, and if it has no positions.
bool has_triangles(const Item& primitive);

/// As its accessors claim it.
uint64_t triangle_count(const Item& primitive, const Document& document);

/// Leaves out the morph targets that the node never uses.
Figure read_primitive(const PrimitiveUse& use, const Document& document, const Rig& rig);

}  // namespace twinray::io::gltf
