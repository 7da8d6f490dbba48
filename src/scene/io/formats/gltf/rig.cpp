#include "scene/io/formats/gltf/rig.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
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

/// The quaternion may have any length. Zero is no rotation.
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

Transform NodeState::transform() const {
  if (matrix) return *matrix == glm::mat4(1) ? Transform() : glm::mat4(Affine::from_matrix(*matrix).to_matrix());
  if (is_zero(Vec3(rotation))) return Pose{.translate = translation, .scale = scale};
  return glm::mat4((Affine{rotation_of(rotation), translation} * Affine::scaling(scale)).to_matrix());
}

Rig::Rig(const Document& document, const Selection& selection) : bones_(document.nodes.size()) {
  for (size_t node = 0; node < bones_.size(); ++node) bones_[node].rest = state_at_rest(document, document.nodes[node]);
  const Table& animations = document.animations;
  Curve::Cache cache;
  const std::optional<std::string>& chosen = selection.choices.animation;
  if (chosen)
    add_curves(animations[document.file().blame([&] { return animations.index_of(*chosen); })], document, cache);

  std::set<std::pair<uint32_t, bool>> taken;  // A node, and whether it is its weights that are animated.
  for (size_t index = 0; index < animations.size(); ++index) {
    std::vector<std::pair<uint32_t, bool>> targets;
    for (const Item& channel : animations[index].items("channels")) {
      const auto reference = channel["target"].find("node");
      const uint32_t node = reference ? reference->as_whole_number({}) : ~0U;
      if (node >= bones_.size()) continue;
      const bool morphs = targets.emplace_back(node, channel["target"].text("path") == "weights").second;
      bones_[node].can_move_in_world = bones_[node].can_move_in_world || !morphs;
    }
    if (chosen || (!selection.time && selection.playback != Playback::always)) continue;
    if (std::ranges::any_of(targets, [&](const auto& target) { return taken.contains(target); })) {
      has_left_out_alternatives_ = true;
    } else {
      taken.insert(targets.begin(), targets.end());
      add_curves(animations[index], document, cache);
    }
  }
  link(document);
}

void Rig::add_curves(const Item& animation, const Document& document, Curve::Cache& cache) {
  const Table samplers(animation, "samplers", "sampler");
  for (const Item& channel : animation.items("channels")) {
    const Item target(channel.require("target"));
    const auto node = target.find("node");
    if (!node) continue;  // It belongs to an extension.
    Bone& bone = bones_[document.nodes.index_of(*node)];
    const auto read = [&](std::optional<Curve>& curve, size_t width) {
      end_ = max(end_, curve.emplace(samplers[channel.require("sampler")], width, document, cache).end());
    };
    const std::string path = target.text("path");
    if (path == "translation") read(bone.translation, 3);
    if (path == "rotation") read(bone.rotation, 4);
    if (path == "scale") read(bone.scale, 3);
    if (path == "weights") read(bone.weights, 0);
  }
}

void Rig::link(const Document& document) {
  const Table& nodes = document.nodes;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    for (const json::Entry& reference : nodes[node].list("children")) {
      const uint32_t child = nodes.index_of(reference);
      if (has_parent(child)) reference.place().fail(fmt::format("node {} has more than one parent", child));
      bones_[child].parent = node;
    }
  }

  std::vector<uint32_t> reached;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    if (!has_parent(node)) reached.push_back(node);
  }
  for (size_t next = 0; next < reached.size(); ++next) {
    Bone& bone = bones_[reached[next]];
    bone.moves_in_world = bone.moves() || (bone.parent && moves_in_world(*bone.parent));
    bone.can_move_in_world = bone.can_move_in_world || (bone.parent && can_move_in_world(*bone.parent));
    for (const json::Entry& reference : nodes[reached[next]].list("children"))
      reached.push_back(nodes.index_of(reference));
  }
  if (reached.size() < nodes.size()) document.root.require("nodes").fail("contain each other");
}

NodeState Rig::state(uint32_t node, Moment moment) const {
  const Bone& bone = bones_[node];
  NodeState state = bone.rest;
  if (bone.translation) std::ranges::copy(bone.translation->at(moment), &state.translation.x);
  if (bone.rotation) std::ranges::copy(bone.rotation->at(moment), &state.rotation.x);
  if (bone.scale) std::ranges::copy(bone.scale->at(moment), &state.scale.x);
  if (bone.weights) state.weights = bone.weights->at(moment);
  if (bone.moves()) state.matrix.reset();
  return state;
}

std::vector<Affine> Rig::world_from(std::span<const uint32_t> nodes, Moment moment) const {
  std::unordered_map<uint32_t, Affine> known;
  std::vector<Affine> transforms;
  for (const uint32_t node : nodes) {
    std::vector<uint32_t> unknown;
    std::optional above = node;
    for (; above && !known.contains(*above); above = bones_[*above].parent) unknown.push_back(*above);
    Affine transform = above ? known[*above] : Affine();
    for (const uint32_t link : std::views::reverse(unknown))
      known[link] = transform = transform * to_affine(state(link, moment).transform());
    transforms.push_back(transform);
  }
  return transforms;
}

}  // namespace twinray::io::gltf
