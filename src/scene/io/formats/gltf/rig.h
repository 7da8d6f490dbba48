#pragma once

#include "scene/io/formats/gltf/curve.h"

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
  /// With the selected animation. Otherwise animations of the same node are alternatives, such as a walk and a run, so
  /// each plays unless one that plays before it has any of its nodes. Fails unless the nodes form trees.
  Rig(const Document& document, const Selection& selection);

  NodeState state(uint32_t node, Moment moment) const;
  std::vector<Affine> world_from(std::span<const uint32_t> nodes, Moment moment) const;
  Affine world_from(uint32_t node, Moment moment) const { return world_from({&node, 1}, moment).front(); }

  bool has_parent(uint32_t node) const { return bones_[node].parent.has_value(); }
  bool moves(uint32_t node) const { return bones_[node].moves(); }
  bool moves_in_world(uint32_t node) const { return bones_[node].moves_in_world; }
  bool morphs(uint32_t node) const { return bones_[node].weights.has_value(); }

  NodeState rest(uint32_t node) const { return bones_[node].rest; }

  /// Whether any animation moves it in the world, be that one playing or not.
  bool can_move_in_world(uint32_t node) const { return bones_[node].can_move_in_world; }

  bool has_left_out_alternatives() const { return has_left_out_alternatives_; }

  /// The time of the last key.
  double end() const { return end_; }

 private:
  struct Bone {
    NodeState rest;
    std::optional<Curve> translation, rotation, scale, weights;
    std::optional<uint32_t> parent;
    bool moves_in_world = false;
    bool can_move_in_world = false;

    bool moves() const { return translation || rotation || scale; }
  };

  void add_curves(const Item& animation, const Document& document, Curve::Cache& cache);
  void link(const Document& document);

  std::vector<Bone> bones_;
  double end_ = 0;
  bool has_left_out_alternatives_ = false;
};

}  // namespace twinray::io::gltf
