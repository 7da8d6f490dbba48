#include "app/viewer/edit/assembly.h"

#include <glm/common.hpp>

#include <algorithm>
#include <map>

#include "app/viewer/edit/operations.h"
#include "base/error.h"
#include "scene/io/staging/studio.h"
#include "scene/query/placement.h"
#include "scene/query/world_mesh.h"

namespace twinray::viewer {
namespace {

Affine inverse_of(const Affine& affine) {
  if (!(abs(affine.determinant()) > 0)) throw InputError("a node above it has a scale of zero");
  return affine.inverse();
}

/// Returns the Euler angles that give the same rotation and are nearest to a hint, without the noise of rounding.
Vec3 nearest_angles(DVec3 angles, DVec3 hint) {
  const auto unwrapped = [&](DVec3 each) { return each + 360.0 * glm::round((hint - each) / 360.0); };
  const DVec3 first = unwrapped(angles);
  const DVec3 second = unwrapped({angles.x + 180, 180 - angles.y, angles.z + 180});
  const DVec3 nearest = glm::distance(first, hint) <= glm::distance(second, hint) ? first : second;
  return glm::round(nearest * 1e4) / 1e4 + 0.0;  // Adding zero turns -0 into 0.
}

/// Stores a transform in the form that `like` has, if it can.
Transform in_the_form_of(const Transform& like, const Affine& affine, DVec3 turn = DVec3(0)) {
  const glm::mat4 matrix(affine.to_matrix());
  const auto* earlier = std::get_if<Pose>(&like);
  std::optional<Pose> pose = earlier != nullptr ? pose_of(matrix) : std::nullopt;
  if (!pose) return matrix;
  pose->rotate = nearest_angles(pose->rotate, DVec3(earlier->rotate) + turn);
  for (int axis = 0; axis < 3; ++axis) {
    if (abs(pose->scale[axis] / earlier->scale[axis] - 1) < 1e-6f) pose->scale[axis] = earlier->scale[axis];
  }
  return *pose;
}

/// Gives a node the transform that keeps it in place under another parent.
void move_between(Node& node, const Affine& world_from_old, const Affine& world_from_new) {
  if (world_from_old.to_matrix() == world_from_new.to_matrix()) return;
  if (node.motion) throw InputError("an animated node cannot keep its motion under a parent with another transform");
  const Affine new_from_old = inverse_of(world_from_new) * world_from_old;
  node.transform = in_the_form_of(node.transform, new_from_old * to_affine(node.transform));
  move_target(node, new_from_old);
}

void require_unshared(const Scene& scene, const NodePath& path) {
  if (is_shared(scene, path))
    throw InputError("the parts of a model or a prototype cannot be regrouped; choose all of it");
}

void replace_child(Scene& scene, NodeId parent_id, NodeId child, std::span<const NodeId> others) {
  Node parent = scene.node(parent_id);
  const auto place = parent.children.erase(std::ranges::find(parent.children, child));
  parent.children.insert(place, others.begin(), others.end());
  scene.set_node(parent_id, std::move(parent));
}

void inherit(Node& child, const Node& parent) {
  child.visible = child.visible && parent.visible;
  child.dynamic = child.dynamic || parent.dynamic;
  if (child.class_id == 0) child.class_id = parent.class_id;
  // A node's own material would override those within its instance, which an inherited one does not.
  if (!child.material && !child.instance) child.material = parent.material;
  const NodeRoles none;
  for_each_field(child.roles, [&](const auto& field, auto& value) {
    if (value == none.*field.member) value = parent.roles.*field.member;
  });
}

/// Copies nodes and materials, each only once.
class UniqueCopier {
 public:
  explicit UniqueCopier(Scene& scene) : scene_(scene) {}

  Node with_copied_contents(Node node) {
    if (node.instance) node.instance = copy_of(*node.instance);
    for (NodeId& child : node.children) child = copy_of(child);
    if (node.material) node.material = copy_of(*node.material);
    node.file = {};
    return node;
  }

 private:
  NodeId copy_of(NodeId id) {
    if (const auto known = nodes_.find(id); known != nodes_.end()) return known->second;
    Node node = with_copied_contents(scene_.node(id));
    if (!node.origins.record.empty() && node.is_animated())
      throw InputError("an animated model cannot be made unique; import it again");
    node.origins = {};
    return nodes_[id] = scene_.add_prototype(std::move(node));
  }

  MaterialId copy_of(MaterialId id) {
    if (const auto known = materials_.find(id); known != materials_.end()) return known->second;
    const MaterialId copy = add_copy_of(scene_, scene_.material(id));
    materials_[id] = copy;
    return copy;
  }

  Scene& scene_;
  std::map<NodeId, NodeId> nodes_;
  std::map<MaterialId, MaterialId> materials_;
};

}  // namespace

Transform transformed(const Scene& scene, const NodePath& path, const Affine& change, DVec3 turn) {
  const Affine parent = world_from_parent(scene, path);
  const Transform& own = scene.node(path.back()).transform;
  return in_the_form_of(own, inverse_of(parent) * change * parent * to_affine(own), turn);
}

void move_target(Node& node, const Affine& change) {
  const auto move = [&](auto& light) {
    if constexpr (requires { light.look_at; }) {
      if (light.look_at) light.look_at = change.point(*light.look_at);
    }
  };
  if (node.light) std::visit(move, *node.light);
}

NodePath reparent(Scene& scene, const NodePath& path, const NodePath& parent) {
  require_unshared(scene, path);
  if (!parent.empty()) require_unshared(scene, parent);
  const NodeId id = path.back();
  if (std::ranges::count(parent, id) > 0) throw InputError("a node cannot be put inside itself");

  const NodeId parent_id = parent.empty() ? Scene::root : parent.back();
  Node node = scene.node(id);
  move_between(node, world_from_parent(scene, path), world_from_parent(scene, extended(parent, id)));
  scene.set_node(id, std::move(node));
  replace_child(scene, parent_in(path), id, {});
  Node adopter = scene.node(parent_id);
  adopter.children.push_back(id);
  scene.set_node(parent_id, std::move(adopter));
  return extended(parent, id);
}

NodePath group(Scene& scene, const std::vector<NodePath>& paths) {
  const NodePath& path = paths.front();
  require_unshared(scene, path);
  const NodeId id = scene.add_prototype({.name = unused_node_name(scene, "group")});
  replace_child(scene, parent_in(path), path.back(), {&id, 1});
  Node node = scene.node(id);
  node.children = {path.back()};
  scene.set_node(id, std::move(node));
  NodePath grouped = extended({path.begin(), path.end() - 1}, id);
  for (const NodePath& other : std::span(paths).subspan(1)) reparent(scene, other, grouped);
  return grouped;
}

void ungroup(Scene& scene, const NodePath& path) {
  require_unshared(scene, path);
  Node old = scene.node(path.back());
  if (old.children.empty() || old.shape || old.light || old.instance || old.motion)
    throw InputError("only a node that has children and nothing else can be ungrouped");
  for (const NodeId id : old.children) {
    Node child = scene.node(id);
    move_between(child, to_affine(old.transform), Affine());
    inherit(child, old);
    scene.set_node(id, std::move(child));
  }
  const std::vector<NodeId> children = std::exchange(old.children, {});
  scene.set_node(path.back(), std::move(old));
  replace_child(scene, parent_in(path), path.back(), children);
}

void make_unique(Scene& scene, const NodePath& path) {
  require_unshared(scene, path);
  Node node = scene.node(path.back());
  if (!node.material && !node.instance) node.material = material_at(scene, path);
  scene.set_node(path.back(), UniqueCopier(scene).with_copied_contents(std::move(node)));
}

void drop_to_ground(Scene& scene, const NodePath& path) {
  require_unshared(scene, path);
  std::vector<bool> is_chosen(scene.nodes().size());
  is_chosen[static_cast<size_t>(path.back())] = true;
  const Bounds bounds = tight_bounds_of(GraphIndex(scene).place_marked(scene, is_chosen));
  if (bounds.is_empty()) throw InputError("it has no shape to stand on");
  Node node = scene.node(path.back());
  node.transform = translated_transform(scene, path, {0, -bounds.lower.y, 0});
  scene.set_node(path.back(), std::move(node));
}

void put_in_studio(Scene& scene) {
  for (size_t index = 0; index < scene.nodes().size(); ++index) {
    const Node& node = scene.nodes()[index];
    if (node.name != io::studio_floor) continue;
    if (node.roles.shadow_catcher != true || !node.children.empty())
      throw InputError("a node of the scene is named \"studio floor\"; rename it first");
    const auto floor = static_cast<NodeId>(index);
    for (size_t parent = 0; parent < scene.nodes().size(); ++parent) {
      if (std::ranges::count(scene.nodes()[parent].children, floor) > 0)
        replace_child(scene, static_cast<NodeId>(parent), floor, {});
    }
    scene.set_node(floor, {});
  }
  scene.subject.reset();
  io::put_on_white(scene);
  if (!std::exchange(scene.subject, std::nullopt)) throw InputError("there is nothing to put on white");
  scene.settings.transparent = false;
}

NodePath add_softbox(Scene& scene, const Bounds& subject, const View& view) {
  const float diagonal = length(subject.size());
  const float size = diagonal > 0 ? diagonal : 1;
  const float distance = 2 * size;
  const DVec3 towards_light =
      glm::normalize(glm::normalize(view.up) * 0.8 - glm::normalize(view.right) * 0.7 - view.forward);
  const Affine root_from_world = inverse_of(to_affine(scene.node(Scene::root).transform));
  const auto in_root = [&](DVec3 point) { return root_from_world.linear * point + root_from_world.translation; };
  const AreaLight light{
      .size = Vec2(size), .power = Rgb(3 * pi * square(distance)), .look_at = Vec3(in_root(subject.center()))};
  return add_at(scene, {.name = "softbox", .light = light},
                in_root(DVec3(subject.center()) + towards_light * double{distance}), 1);
}

}  // namespace twinray::viewer
