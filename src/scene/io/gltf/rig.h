#pragma once

#include "scene/io/gltf/curve.h"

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

/// The nodes' states and their places in the world, at any time. It needs its file no more.
class Rig {
 public:
  /// With the selected animations; where they disagree about a node, the first counts. Fails unless the nodes form
  /// trees.
  Rig(const Document& document, const Selection& selection);

  NodeState state(uint32_t node, Moment moment) const;
  std::vector<Affine> world_from(std::span<const uint32_t> nodes, Moment moment) const;
  Affine world_from(uint32_t node, Moment moment) const { return world_from({&node, 1}, moment).front(); }

  bool has_parent(uint32_t node) const { return bones_[node].parent.has_value(); }
  bool moves(uint32_t node) const { return bones_[node].moves(); }
  bool moves_in_world(uint32_t node) const { return bones_[node].moves_in_world; }
  bool morphs(uint32_t node) const { return bones_[node].weights.has_value(); }

  /// The time of the last key.
  double end() const { return end_; }

 private:
  struct Bone {
    NodeState rest;
    std::optional<Curve> translation, rotation, scale, weights;
    std::optional<uint32_t> parent;
    bool moves_in_world = false;

    bool moves() const { return translation || rotation || scale; }
  };

  void add_curves(const Item& animation, const Document& document, Curve::Cache& cache);
  void link(const Document& document);

  std::vector<Bone> bones_;
  double end_ = 0;
};

}  // namespace twinray::io::gltf
