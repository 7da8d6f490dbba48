#pragma once

#include "scene/io/formats/gltf/accessor.h"
#include "scene/io/formats/gltf/rig.h"

namespace twinray::io::gltf {

/// An attribute of the vertices, and what each morph target adds to it. A target that adds nothing is empty.
struct Morphable {
  Numbers base;
  std::vector<Numbers> targets;
};

struct Skin {
  /// Four joints for each vertex, counted along `joints`, and their weights.
  struct Influences {
    Numbers joints, weights;
  };

  std::vector<uint32_t> joints;       ///< Nodes.
  std::vector<Affine> inverse_binds;  ///< For each joint, or for none.
  std::vector<Influences> influences;
};

/// A primitive before it is given a pose. Its indices have been checked.
struct Figure {
  Morphable positions, normals, tangents, uvs, second_uvs, colors;
  std::vector<UVec3> triangles;
  std::optional<Skin> skin;

  /// Morphed by a node's weights and, if it has a skin, in the world.
  SharedMesh posed(const Rig& rig, uint32_t node, double seconds) const;
};

}  // namespace twinray::io::gltf
