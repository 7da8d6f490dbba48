#include "scene/io/formats/gltf/rig.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <regex>
#include <set>
#include <unordered_map>

namespace twinray::io::gltf {
namespace {

NodeState state_at_rest(const Document& document, const Item& node) {
  NodeState state;
  state = {node.vector("translation", state.translation), node.vector("rotation", state.rotation),
           node.vector("scale", state.scale)};
  if (const auto matrix = node.find("matrix")) {
    glm::mat4& columns = state.matrix.emplace();
    for (int index = 0; const json::Entry& entry : matrix->items(16, "numbers")) {
      columns[index / 4][index % 4] = Item::finite_number(entry);
      ++index;
    }
  }
  const auto mesh = node.find("mesh");
  for (const json::Entry& weight : (mesh && !node.find("weights") ? document.meshes[*mesh] : node).list("weights")) {
    state.weights.push_back(Item::finite_number(weight));
  }
  return state;
}

/// Converts a quaternion of any length to a matrix. Zero is no rotation.
glm::dmat3 rotation_of(Vec4 quaternion) {
  const glm::dvec4 q = quaternion;
  const DVec3 axis(q);
  glm::dmat3 rotation(1);
  for (int i = 0; i < 3 && glm::dot(q, q) > 0; ++i) {
    const DVec3 swept = glm::cross(axis, rotation[i]);
    rotation[i] += (swept * q.w + glm::cross(axis, swept)) * (2 / glm::dot(q, q));
  }
  return rotation;
}

}  // namespace

std::string pointer_of(const Item& channel) {
  return channel["target"].extension("KHR_animation_pointer").text("pointer");
}

std::optional<NodeTarget> node_target_of(const Item& channel) {
  const Item target = channel["target"];
  if (const auto node = target.find("node")) return NodeTarget{node->as_whole_number({}), target.text("path")};

  static const std::regex of_node("/nodes/([0-9]{1,9})/(translation|rotation|scale|weights)");
  const std::string pointer = pointer_of(channel);
  std::smatch parts;
  if (!std::regex_match(pointer, parts, of_node)) return std::nullopt;
  return NodeTarget{static_cast<uint32_t>(std::stoul(parts[1])), parts[2]};
}

Transform NodeState::transform() const {
  if (matrix) return *matrix == glm::mat4(1) ? Transform() : glm::mat4(Affine::from_matrix(*matrix).to_matrix());
  if (is_zero(Vec3(rotation))) return Pose{.translate = translation, .scale = scale};
  return glm::mat4((Affine{rotation_of(rotation), translation} * Affine::scaling(scale)).to_matrix());
}

Rig::Rig(const Document& document, const Selection& selection) : nodes_(document.nodes.size()) {
  for (size_t node = 0; node < nodes_.size(); ++node) nodes_[node].rest = state_at_rest(document, document.nodes[node]);
  const Table& animations = document.animations;
  AnimationSampler::Cache cache;
  const std::optional<std::string>& chosen = selection.choices.animation;
  if (chosen) play(document.file().with_error_context([&] { return animations.index_of(*chosen); }), document, cache);

  // Each is the pose of a node, its morph weights, or another property.
  std::set<std::string> taken;
  for (uint32_t index = 0; index < animations.size(); ++index) {
    std::vector<std::string> targets;
    for (const Item& channel : animations[index].items("channels")) {
      const std::optional<NodeTarget> target = node_target_of(channel);
      if (!target && !pointer_of(channel).empty()) targets.push_back(pointer_of(channel));
      if (!target || target->node >= nodes_.size()) continue;
      const bool morphs = target->path == "weights";
      targets.push_back(fmt::format("{} {}", target->node, morphs));
      nodes_[target->node].can_move_in_world = nodes_[target->node].can_move_in_world || !morphs;
    }
    if (chosen || (!selection.time && selection.playback != Playback::always)) continue;

    if (std::ranges::any_of(targets, [&](const auto& target) { return taken.contains(target); })) {
      has_skipped_animations_ = true;
    } else {
      taken.insert(targets.begin(), targets.end());
      play(index, document, cache);
    }
  }
  link(document);
}

void Rig::play(uint32_t index, const Document& document, AnimationSampler::Cache& cache) {
  playing_.push_back(index);
  const Table samplers(document.animations[index], "samplers", "sampler");
  for (const Item& channel : document.animations[index].items("channels")) {
    const Item item(channel.require("target"));
    const std::optional<NodeTarget> target = node_target_of(channel);
    if (!target) continue;
    if (target->node >= nodes_.size())
      item.location().fail(
          fmt::format("there is no node {}; the file has {}, counted from 0", target->node, nodes_.size()));
    RigNode& rig_node = nodes_[target->node];
    const auto read = [&](std::optional<AnimationSampler>& sampler, size_t width) {
      end_ = max(end_, sampler.emplace(samplers[channel.require("sampler")], width, document, cache).end());
    };
    const std::string& path = target->path;
    if (path == "translation") read(rig_node.translation, 3);
    if (path == "rotation") read(rig_node.rotation, 4);
    if (path == "scale") read(rig_node.scale, 3);
    if (path == "weights") read(rig_node.weights, 0);
  }
}

void Rig::link(const Document& document) {
  const Table& nodes = document.nodes;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    for (const json::Entry& reference : nodes[node].list("children")) {
      const uint32_t child = nodes.index_of(reference);
      if (has_parent(child)) reference.location().fail(fmt::format("node {} has more than one parent", child));
      nodes_[child].parent = node;
    }
  }

  std::vector<uint32_t> reached;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    if (!has_parent(node)) reached.push_back(node);
  }
  for (size_t next = 0; next < reached.size(); ++next) {
    RigNode& rig_node = nodes_[reached[next]];
    rig_node.moves_in_world = rig_node.moves() || (rig_node.parent && moves_in_world(*rig_node.parent));
    rig_node.can_move_in_world = rig_node.can_move_in_world || (rig_node.parent && can_move_in_world(*rig_node.parent));
    for (const json::Entry& reference : nodes[reached[next]].list("children"))
      reached.push_back(nodes.index_of(reference));
  }
  if (reached.size() < nodes.size()) document.root.require("nodes").fail("contain each other");
}

Rig Rig::at_rest() const {
  Rig still = *this;
  for (RigNode& node : still.nodes_) node = {.rest = node.rest, .parent = node.parent};
  return still;
}

NodeState Rig::state(uint32_t node, Moment moment) const {
  const RigNode& rig_node = nodes_[node];
  NodeState state = rig_node.rest;
  if (rig_node.translation) std::ranges::copy(rig_node.translation->at(moment), &state.translation.x);
  if (rig_node.rotation) std::ranges::copy(rig_node.rotation->at(moment), &state.rotation.x);
  if (rig_node.scale) std::ranges::copy(rig_node.scale->at(moment), &state.scale.x);
  if (rig_node.weights) state.weights = rig_node.weights->at(moment);
  if (rig_node.moves()) state.matrix.reset();
  return state;
}

std::vector<Affine> Rig::world_from(std::span<const uint32_t> nodes, Moment moment) const {
  std::unordered_map<uint32_t, Affine> known;
  std::vector<Affine> transforms;
  for (const uint32_t node : nodes) {
    std::vector<uint32_t> unknown;
    std::optional above = node;
    for (; above && !known.contains(*above); above = nodes_[*above].parent) unknown.push_back(*above);
    Affine transform = above ? known[*above] : Affine();
    for (const uint32_t link : std::views::reverse(unknown))
      known[link] = transform = transform * to_affine(state(link, moment).transform());
    transforms.push_back(transform);
  }
  return transforms;
}

}  // namespace twinray::io::gltf
