#include "app/viewer/edit/operations.h"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <unordered_set>

#include "app/viewer/edit/alternatives.h"
#include "app/viewer/edit/curves.h"
#include "app/viewer/edit/keying.h"
#include "base/error.h"
#include "scene/query/subject.h"

namespace twinray::viewer {
namespace {

/// Returns the name if it is free, and otherwise the first free one of "name.001", "name.002" and so on.
std::string unused_name(std::string name, const auto& named_things) {
  std::unordered_set<std::string_view> taken;
  for (const auto& thing : named_things) taken.insert(thing.name);
  if (name.empty() || !taken.contains(name)) return name;

  const size_t last_letter = name.find_last_not_of("0123456789");
  if (last_letter != std::string::npos && last_letter + 4 == name.size() && name[last_letter] == '.') {
    name.resize(last_letter);
  }
  for (size_t number = 1;; ++number) {
    if (std::string numbered = fmt::format("{}.{:03}", name, number); !taken.contains(numbered)) return numbered;
  }
}

/// The largest of ..., 0.5, 1, 2, 5, 10, ... that is not above the value.
double round_number_below(double value) {
  const double decade = std::pow(10.0, std::floor(std::log10(value)));
  return decade * (value >= 5 * decade ? 5 : value >= 2 * decade ? 2 : 1);
}

void back_out_of_prototypes(const Scene& scene, NodePath& path) {
  while (path.size() > 1 && scene.node(parent_in(path)).instance == path.back()) path.pop_back();
}

NodeId add_copy(Scene& scene, Node node) {
  for (NodeId& child : node.children) child = add_copy(scene, scene.node(child));
  return scene.add_prototype(std::move(node));
}

}  // namespace

std::vector<Node> node_templates() {
  std::vector<Node> nodes;
  for_each_alternative<Shape>([&](auto shape) { nodes.push_back({.name = std::string(shape.type), .shape = shape}); });
  nodes.push_back({.name = "curve", .shape = sample_curve()});
  nodes.push_back({.name = "points", .shape = sample_points()});
  for_each_alternative<Light>(
      [&](auto light) { nodes.push_back({.name = std::string(light.type) + " light", .light = light}); });
  return nodes;
}

NodePath add_at(Scene& scene, Node node, DVec3 position, double size) {
  node.name = unused_name(node.name, scene.nodes());
  node.transform = Pose{.translate = position, .scale = DVec3(node.shape ? round_number_below(size) : 1)};
  return {scene.add_node(std::move(node))};
}

NodePath duplicate(Scene& scene, NodePath path) {
  back_out_of_prototypes(scene, path);
  Node original = scene.node(path.back());
  original.name = unused_name(original.name, scene.nodes());
  const NodeId copy = add_copy(scene, std::move(original));

  Node parent = scene.node(parent_in(path));
  parent.children.insert(std::ranges::find(parent.children, path.back()) + 1, copy);
  scene.set_node(parent_in(path), std::move(parent));
  path.back() = copy;
  return path;
}

void remove(Scene& scene, NodePath path) {
  back_out_of_prototypes(scene, path);
  Node parent = scene.node(parent_in(path));
  std::erase(parent.children, path.back());
  scene.set_node(parent_in(path), std::move(parent));
}

std::string unused_node_name(const Scene& scene, const std::string& name) { return unused_name(name, scene.nodes()); }

MaterialId add_copy_of(Scene& scene, Material material) {
  material.name = unused_name(material.name, scene.materials());
  material.origins = {};
  material.animation = nullptr;  // Only its file could bring that back after a save.
  return scene.add_material(std::move(material));
}

void give_own_material(Scene& scene, const NodePath& path) {
  const std::optional<MaterialId> shown = material_at(scene, path);
  Node node = scene.node(path.back());
  node.material = add_copy_of(scene, shown ? scene.material(*shown) : Material{.name = "material"});
  scene.set_node(path.back(), std::move(node));
}

size_t add_camera(Scene& scene, const Camera& camera) {
  scene.cameras.push_back({unused_name("view", scene.cameras), camera});
  return scene.cameras.size() - 1;
}

void set_camera(Scene& scene, std::optional<size_t> named, Camera camera) {
  key_edited_values(camera, scene.time());
  const std::optional<size_t> chosen = scene.chosen_camera();
  if (!named || named == chosen) scene.camera = camera;
  if (const std::optional<size_t> index = named ? named : chosen) scene.cameras.at(*index).camera = camera;
}

void fix_automatic_cameras(Scene& scene) {
  const double aspect = scene.settings.aspect();
  const auto fix = [&](Camera& camera) {
    if (camera.is_automatic()) camera = framed(camera, subject_of(scene), aspect);
  };
  fix(scene.camera);
  for (NamedCamera& named : scene.cameras) fix(named.camera);
}

Transform translated_transform(const Scene& scene, const NodePath& path, DVec3 offset) {
  const DVec3 local = glm::inverse(world_from_parent(scene, path).linear) * offset;
  if (!is_finite(Vec3(local))) throw InputError("a node cannot be moved while its parent has a scale of zero");

  Transform transform = scene.node(path.back()).transform;
  if (auto* pose = std::get_if<Pose>(&transform)) {
    pose->translate = DVec3(pose->translate) + local;
  } else {
    glm::vec4& translation = std::get<glm::mat4>(transform)[3];
    translation = {DVec3(translation) + local, 1};
  }
  return transform;
}

std::optional<Pose> pose_of(const glm::mat4& matrix) {
  const Affine affine = Affine::from_matrix(matrix);
  glm::dmat3 axes = affine.linear;
  DVec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (affine.determinant() < 0) scale.x = -scale.x;
  for (int axis = 0; axis < 3; ++axis) axes[axis] /= scale[axis];
  for (int axis = 0; axis < 3; ++axis) {
    if (!(abs(glm::dot(axes[axis], axes[(axis + 1) % 3])) < 1e-4)) return std::nullopt;
  }

  // In gimbal lock, at a quarter turn about Y, the other two rotations share an axis, and X takes all of the angle.
  const double cosine_y = std::hypot(axes[0].x, axes[0].y);
  const bool is_locked = cosine_y < 1e-6;
  const DVec3 radians(is_locked ? std::atan2(-axes[2].y, axes[1].y) : std::atan2(axes[1].z, axes[2].z),
                      std::atan2(-axes[0].z, cosine_y), is_locked ? 0 : std::atan2(axes[0].y, axes[0].x));
  return Pose{affine.translation, glm::degrees(radians) + 0.0, scale};  // Adding zero turns -0 into 0.
}

}  // namespace twinray::viewer
