#include "scene/query/instances.h"

#include "scene/query/placement.h"

namespace twinray {
namespace {

class InstanceFinder {
 public:
  explicit InstanceFinder(const Scene& scene) : scene_(scene) {}

  SceneInstances find() && {
    visit(Scene::root, {});
    return std::move(found_);
  }

 private:
  /// An instance gets its number with its first shape, so that one which holds only lights has none.
  struct OpenInstance {
    LabelledInstance instance;
    std::optional<uint32_t> index;
  };

  struct State {
    Affine world_from_node;
    OpenInstance* open = nullptr;
    Affine instance_from_node;
    uint32_t class_id = 0;
    NodeId parent = Scene::root;
  };

  void visit(NodeId id, State state) {
    const Node& node = scene_.node(id);
    state.world_from_node = state.world_from_node * to_affine(node.transform);
    state.instance_from_node = state.instance_from_node * rest_transform_of(node);
    if (node.class_id != 0) state.class_id = node.class_id;

    OpenInstance own{{id, state.world_from_node, state.class_id}};
    State inside_own{state.world_from_node, &own, {}, state.class_id, state.parent};
    const bool starts_instance = state.open == nullptr || (node.instance && node.class_id != 0);
    if (node.shape) add_shape(starts_instance ? inside_own : state);
    inside_own.parent = state.parent = id;
    if (node.instance) visit(*node.instance, starts_instance ? inside_own : state);
    for (const NodeId child : node.children)
      visit(child, state.open == nullptr && scene_.node(child).is_model_part ? inside_own : state);
  }

  void add_shape(const State& state) {
    auto& [instance, index] = *state.open;
    if (!index) {
      index = found_.instances.size();
      found_.instances.push_back(instance);
    }
    found_.shapes.push_back({*index, state.class_id, state.instance_from_node, state.parent});
  }

  const Scene& scene_;
  SceneInstances found_;
};

}  // namespace

SceneInstances find_instances(const Scene& scene) {
  count_placed_nodes(scene);  // This rules out cycles, and nesting that would overflow the stack.
  return InstanceFinder(scene).find();
}

}  // namespace twinray
