#include "scene/io/gltf/pose.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/gltf/accessor.h"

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

/// The shares of two quaternions at a point on the shorter arc between them.
Vec2 shares_on_arc(Vec4 from, Vec4 to, float fraction) {
  const float cosine = glm::dot(from, to);
  const Vec2 signs(1, cosine < 0 ? -1 : 1);
  if (!(abs(cosine) < 0.9999f)) return Vec2(1 - fraction, fraction) * signs;
  const float turns = portable::acos(abs(cosine)) / (2 * pi);
  return Vec2(portable::sin_cos_turns((1 - fraction) * turns).sine, portable::sin_cos_turns(fraction * turns).sine) *
         signs;
}

/// An animation sampler's value, which has `width` numbers, or for 0 any number of them.
std::vector<float> value_at(const Document& document, const Item& sampler, size_t width, float time) {
  const std::vector<float> times = read_numbers(document, sampler.require("input"), {1, 1}).values;
  const std::vector<float> keys = read_numbers(document, sampler.require("output"), {1, 4}).values;
  const std::string method = sampler.text("interpolation", "LINEAR");
  const bool is_rotation = width == 4;
  const bool is_cubic = method == "CUBICSPLINE";
  const size_t per_key = is_cubic ? 3 : 1;  // A tangent comes before each value of a spline, and another after it.
  if (width == 0 && !times.empty()) width = keys.size() / times.size() / per_key;
  if (times.empty() || keys.size() != times.size() * per_key * width) {
    sampler.place().fail("the animation's output does not have a value for each of its times");
  }

  const size_t later = std::ranges::find_if(times, [&](float key) { return key > time; }) - times.begin();
  const size_t before = max<size_t>(later, 1) - 1;
  const size_t after = min(later, times.size() - 1);
  const float span = times[after] - times[before];
  const float t = before == after || method == "STEP" ? 0 : (time - times[before]) / span;
  const auto key = [&](size_t index, size_t part) { return &keys[(index * per_key + part) * width]; };

  std::vector<float> value(width);
  const auto add = [&](const float* numbers, float share) {
    for (size_t i = 0; i < width; ++i) value[i] += numbers[i] * share;
  };
  if (width == 0) return value;
  if (is_cubic) {
    add(key(before, 1), (2 * t - 3) * t * t + 1);
    add(key(before, 2), span * t * square(t - 1));
    add(key(after, 1), (3 - 2 * t) * t * t);
    add(key(after, 0), span * t * t * (t - 1));
    return value;
  }
  const auto quaternion = [&](size_t index) {
    return Vec4(key(index, 0)[0], key(index, 0)[1], key(index, 0)[2], key(index, 0)[3]);
  };
  const Vec2 shares = is_rotation ? shares_on_arc(quaternion(before), quaternion(after), t) : Vec2(1 - t, t);
  add(key(before, 0), shares.x);
  add(key(after, 0), shares.y);
  return value;
}

void play(const Document& document, const Item& animation, float time, std::span<NodeState> states) {
  const Table samplers(animation, "samplers", "sampler");
  for (const Item& channel : animation.items("channels")) {
    const Item target(channel.require("target"));
    const auto node = target.find("node");
    if (!node) continue;  // It belongs to an extension.
    NodeState& state = states[document.nodes.index_of(*node)];
    const auto value = [&](size_t width) {
      return value_at(document, samplers[channel.require("sampler")], width, time);
    };
    const auto set = [&]<int size>(glm::vec<size, float>& vector) {
      std::ranges::copy(value(size), &vector.x);
      state.matrix.reset();
    };
    const std::string path = target.text("path");
    if (path == "translation") set(state.translation);
    if (path == "rotation") set(state.rotation);
    if (path == "scale") set(state.scale);
    if (path == "weights") state.weights = value(0);
  }
}

}  // namespace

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

Transform NodeState::transform() const {
  if (matrix) return *matrix == glm::mat4(1) ? Transform() : glm::mat4(Affine::from_matrix(*matrix).to_matrix());
  if (is_zero(Vec3(rotation))) return Pose{.translate = translation, .scale = scale};
  return glm::mat4((Affine{rotation_of(rotation), translation} * Affine::scaling(scale)).to_matrix());
}

std::vector<NodeState> pose_nodes(const Document& document, const Selection& selection) {
  std::vector<NodeState> states(document.nodes.size());
  for (size_t node = 0; node < states.size(); ++node) states[node] = state_at_rest(document, document.nodes[node]);
  const Table& animations = document.animations;
  if (selection.animation) {
    const uint32_t chosen = document.file().blame([&] { return animations.index_of(*selection.animation); });
    play(document, animations[chosen], selection.time.value_or(0), states);
  } else if (selection.time) {
    for (size_t index = animations.size(); index-- > 0;) play(document, animations[index], *selection.time, states);
  }
  return states;
}

Hierarchy::Hierarchy(const Document& document, std::vector<NodeState> states)
    : states_(std::move(states)), world_from_(states_.size()), has_parent_(states_.size()) {
  const Table& nodes = document.nodes;
  for (size_t node = 0; node < nodes.size(); ++node) {
    for (const json::Entry& reference : nodes[node].list("children")) {
      const uint32_t child = nodes.index_of(reference);
      if (has_parent_[child]) reference.place().fail(fmt::format("node {} has more than one parent", child));
      has_parent_[child] = true;
    }
  }

  std::vector<size_t> reached;
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (!has_parent_[node]) reached.push_back(node);
  }
  for (size_t next = 0; next < reached.size(); ++next) {
    const size_t node = reached[next];
    world_from_[node] = world_from_[node] * to_affine(states_[node].transform());
    for (const json::Entry& reference : nodes[node].list("children")) {
      world_from_[reached.emplace_back(nodes.index_of(reference))] = world_from_[node];
    }
  }
  if (reached.size() < nodes.size()) document.root.require("nodes").fail("contain each other");
}

}  // namespace twinray::io::gltf
