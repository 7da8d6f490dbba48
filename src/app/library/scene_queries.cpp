// What a Scene tells about itself. scene.cpp loads and changes it.

#include <algorithm>
#include <ranges>

#include "app/library/calibration.h"
#include "app/library/state.h"
#include "app/session/renderer/aovs.h"
#include "scene/query/light_groups.h"
#include "scene/query/named_nodes.h"
#include "scene/query/subject.h"
#include "scene/query/world_mesh.h"

namespace twinray::v1 {
namespace {

Box to_box(const Bounds& box) {
  if (box.is_empty()) return {};
  return {{{box.lower.x, box.lower.y, box.lower.z}, {box.upper.x, box.upper.y, box.upper.z}}};
}

/// Lists the appearances of nodes in the order of place(): a node's instance, and then its children.
class NodeLister {
 public:
  explicit NodeLister(const twinray::Scene& scene) : scene_(scene) { count_placed_nodes(scene); }

  std::vector<NodeInfo> list() && {
    visit(twinray::Scene::root, {}, {}, std::nullopt);
    return std::move(nodes_);
  }

 private:
  void visit(NodeId id, const NodeInfo& above, const Affine& world_from_parent, std::optional<uint32_t> parent) {
    const Node& node = scene_.node(id);
    const Affine world_from_node = world_from_parent * to_affine(node.transform);
    const NodeInfo info{.name = node.name,
                        .parent = parent,
                        .world_transform = rows_of(world_from_node.to_matrix()),
                        .is_visible = above.is_visible && node.visible,
                        .class_id = node.class_id != 0 ? node.class_id : above.class_id,
                        .object_id = node.shape ? ++shapes_ : 0,
                        .has_light = node.light.has_value()};
    std::optional<uint32_t> index;
    if (id != twinray::Scene::root) {
      index = nodes_.size();
      nodes_.push_back(info);
    }
    if (node.instance) visit(*node.instance, info, world_from_node, index);
    for (const NodeId child : node.children) visit(child, info, world_from_node, index);
  }

  const twinray::Scene& scene_;
  std::vector<NodeInfo> nodes_;
  uint32_t shapes_ = 0;
};

}  // namespace

Matrix Scene::transform(std::string_view node) const {
  return with_lock(state_, [&](State& state) {
    return rows_of(to_affine(state.scene.node(state.nodes_named(node).front()).transform).to_matrix());
  });
}

Matrix Scene::world_transform(std::string_view node) const {
  return with_lock(state_, [&](State& state) {
    state.nodes_named(node);
    return rows_of(find_world_transform(state.scene, node).value().to_matrix());
  });
}

std::vector<std::string> Scene::light_groups() const {
  return with_lock(state_, [](const State& state) { return LightGroups(place(state.scene)).names_in_pass(); });
}

Box Scene::bounds() const {
  return with_lock(state_, [](const State& state) { return to_box(tight_bounds_of(place(state.scene))); });
}

Box Scene::bounds_of(std::string_view node) const {
  return with_lock(state_, [&](State& state) { return to_box(tight_bounds_of(state.place_named(node))); });
}

Mesh Scene::posed_mesh(std::optional<std::string_view> node) const {
  return with_lock(state_, [&](State& state) {
    return Mesh(std::make_shared<const Mesh::State>(node ? world_mesh_of(state.place_named(*node))
                                                         : world_mesh_of(place(state.scene))));
  });
}

std::vector<NodeInfo> Scene::nodes() const {
  return with_lock(state_, [](const State& state) { return NodeLister(state.scene).list(); });
}

Calibration Scene::calibration() const {
  return with_lock(state_, [](const State& state) {
    const twinray::Scene& scene = state.scene;
    const Camera camera =
        scene.camera.is_automatic() ? framed(scene.camera, subject_of(scene), scene.settings.aspect()) : scene.camera;
    return to_public(calibration_of(camera, scene.settings.width, scene.settings.height));
  });
}

uint32_t Scene::width() const {
  return with_lock(state_, [](const State& state) { return state.scene.settings.width; });
}
uint32_t Scene::height() const {
  return with_lock(state_, [](const State& state) { return state.scene.settings.height; });
}
uint32_t Scene::spp() const {
  return with_lock(state_, [](const State& state) { return state.scene.settings.spp; });
}

std::vector<std::string> Scene::node_names() const {
  return with_lock(state_, [](State& state) {
    std::vector<std::string> names;
    std::ranges::unique_copy(std::views::keys(state.index_of_names()), std::back_inserter(names));
    return names;
  });
}

std::vector<std::string> Scene::camera_names() const {
  return with_lock(state_, [](const State& state) {
    std::vector<std::string> names;
    std::ranges::transform(state.scene.cameras, std::back_inserter(names), &NamedCamera::name);
    return names;
  });
}

std::vector<int32_t> Scene::object_ids(std::string_view node) const {
  return with_lock(state_, [&](State& state) {
    std::vector<int32_t> ids;
    for (const uint32_t index : state.place_named(node).shape_indices) ids.push_back(static_cast<int32_t>(index + 1));
    return ids;
  });
}

std::vector<std::string> Scene::object_names() const {
  return with_lock(state_, [](const State& state) { return names_by_object_id(state.scene); });
}

std::vector<std::string> Scene::material_names() const {
  return with_lock(state_, [](const State& state) { return names_by_material_id(state.scene); });
}

std::vector<std::string> Scene::warnings() const {
  return with_lock(state_, [](const State& state) { return state.warnings; });
}

std::vector<std::string> Scene::instance_names() const {
  return with_lock(state_, [](const State& state) { return names_by_instance_id(state.scene); });
}

}  // namespace twinray::v1
