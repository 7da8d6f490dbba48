#include "scene/query/shape_counter.h"

namespace twinray {

ShapeCounter::Count ShapeCounter::of(NodeId id) {
  std::optional<Count>& known = counts_[static_cast<size_t>(id)];
  if (known) return *known;
  const Node& node = scene_.node(id);
  Count count{node.shape ? 1U : 0U, node.light ? 1U : 0U};
  for (const NodeId below : nodes_below(node)) {
    const Count more = of(below);
    count = {count.shapes + more.shapes, count.lights + more.lights};
  }
  return known.emplace(count);
}

NodePath ShapeCounter::path_to_shape(uint64_t index) {
  if (index >= of(Scene::root).shapes) return {};
  NodePath path;
  for (const Node* node = &scene_.node(Scene::root);; node = &scene_.node(path.back())) {
    if (node->shape && index-- == 0) return path;
    for (const NodeId below : nodes_below(*node)) {
      if (index < of(below).shapes) {
        path.push_back(below);
        break;
      }
      index -= of(below).shapes;
    }
  }
}

}  // namespace twinray
