#pragma once

#include "scene/io/gltf/document.h"

namespace twinray::io::gltf {

/// What an animation can change of a node.
struct NodeState {
  Vec3 translation{0};
  Vec4 rotation{0, 0, 0, 1};  ///< A quaternion, with its real part last.
  Vec3 scale{1};
  std::optional<glm::mat4> matrix;  ///< In place of those three.
  std::vector<float> weights;       ///< Of the morph targets.

  Transform transform() const;
};

/// Each node's state at the selected time. Where animations disagree about a node, the first counts.
std::vector<NodeState> pose_nodes(const Document& document, const Selection& selection);

/// The nodes' parents and their places in the world.
class Hierarchy {
 public:
  /// Fails unless the nodes form trees.
  Hierarchy(const Document& document, std::vector<NodeState> states);

  const NodeState& state(size_t node) const { return states_[node]; }
  const Affine& world_from(size_t node) const { return world_from_[node]; }
  bool has_parent(size_t node) const { return has_parent_[node]; }

 private:
  std::vector<NodeState> states_;
  std::vector<Affine> world_from_;
  std::vector<bool> has_parent_;
};

/// Of any length. Zero is no rotation.
glm::dmat3 rotation_of(Vec4 quaternion);

}  // namespace twinray::io::gltf
