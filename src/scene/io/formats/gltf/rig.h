#pragma once

#include "scene/io/formats/gltf/animation_sampler.h"

namespace twinray::io::gltf {

/// The properties of a node that an animation can change.
struct NodeState {
  Vec3 translation{0};
  Vec4 rotation{0, 0, 0, 1};  ///< A quaternion, with its real part last.
  Vec3 scale{1};
  std::optional<glm::mat4> matrix;  ///< If it is present, it replaces the three fields above.
  std::vector<float> weights;       ///< The weights of the morph targets.

  Transform transform() const;
};

/// The transform or the morph weights of a node, as a channel animates them.
struct NodeTarget {
  uint32_t node;
  std::string path;
};

/// Returns nothing for a channel that animates something else.
std::optional<NodeTarget> node_target_of(const Item& channel);

/// Returns a channel's target under KHR_animation_pointer, which is empty if it has none.
std::string pointer_of(const Item& channel);

/// The file's node hierarchy with its animations. It gives each node's state and world transform at any time, and holds
/// no reference to its file.
class Rig {
 public:
  /// Plays the selected animation, if there is one. Otherwise animations of the same node are alternatives, such as a
  /// walk and a run, so each plays unless an earlier one that plays has any of its nodes. Fails unless the nodes form
  /// trees.
  Rig(const Document& document, const Selection& selection);

  NodeState state(uint32_t node, Moment moment) const;
  std::vector<Affine> world_from(std::span<const uint32_t> nodes, Moment moment) const;
  Affine world_from(uint32_t node, Moment moment) const { return world_from({&node, 1}, moment).front(); }

  bool has_parent(uint32_t node) const { return nodes_[node].parent.has_value(); }
  bool moves(uint32_t node) const { return nodes_[node].moves(); }
  bool moves_in_world(uint32_t node) const { return nodes_[node].moves_in_world; }
  bool morphs(uint32_t node) const { return nodes_[node].weights.has_value(); }

  NodeState rest(uint32_t node) const { return nodes_[node].rest; }
  /// Returns the same hierarchy with no animation.
  Rig at_rest() const;

  /// Whether any animation moves the node in the world, even one that is not playing.
  bool can_move_in_world(uint32_t node) const { return nodes_[node].can_move_in_world; }

  bool has_skipped_animations() const { return has_skipped_animations_; }

  /// The indices of the animations that play.
  std::span<const uint32_t> playing() const { return playing_; }

  /// Returns the time of the last key.
  double end() const { return end_; }

 private:
  struct RigNode {
    NodeState rest;
    std::optional<AnimationSampler> translation, rotation, scale, weights;
    std::optional<uint32_t> parent;
    bool moves_in_world = false;
    bool can_move_in_world = false;

    bool moves() const { return translation || rotation || scale; }
  };

  void play(uint32_t index, const Document& document, AnimationSampler::Cache& cache);
  void link(const Document& document);

  std::vector<RigNode> nodes_;
  double end_ = 0;
  bool has_skipped_animations_ = false;
  std::vector<uint32_t> playing_;
};

}  // namespace twinray::io::gltf
