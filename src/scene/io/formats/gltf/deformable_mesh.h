#pragma once

#include "scene/io/formats/gltf/accessor.h"
#include "scene/io/formats/gltf/own_extension.h"
#include "scene/io/formats/gltf/rig.h"

namespace twinray::io::gltf {

/// An attribute of the vertices, and what each morph target adds to it. A target that adds nothing is empty.
struct Morphable {
  AccessorData base;
  std::vector<AccessorData> targets;
};

struct Skin {
  /// Four joints for each vertex, as indices into Skin::joints, and their weights.
  struct Influences {
    AccessorData joints, weights;
  };

  std::vector<uint32_t> joints;       ///< These are indices of the file's nodes.
  std::vector<Affine> inverse_binds;  ///< There is an inverse bind matrix for each joint, or none at all.
  std::vector<Influences> influences;
};

/// A glTF primitive before morphing and skinning. Its indices have been checked.
struct DeformableMesh {
  Morphable positions, normals, tangents, uvs, second_uvs, colors;
  std::vector<UVec3> triangles;
  std::optional<Skin> skin;
  Topology topology;

  /// Returns the mesh at a time, morphed by the node's weights. If it has a skin, it is also skinned, and so is in
  /// world space.
  MeshData posed(const Rig& rig, uint32_t node, Moment moment) const;
};

}  // namespace twinray::io::gltf
