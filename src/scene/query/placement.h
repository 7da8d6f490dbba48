#pragma once

#include <optional>
#include <vector>

#include "scene/graph/scene.h"
#include "scene/query/placed_shape.h"

namespace twinray {

/// Expands the scene graph into lists of shapes and lights in world space. Throws InputError if the graph has a cycle
/// or exceeds a limit. Nesting and instancing are checked first, in time proportional to the graph as it is stored.
Placements place(const Scene& scene);

/// Places what lies at or below one node, in the space of that node's parent, and as it is while no animation plays.
/// Keyframes have no such pose, and are taken at time 0. It throws as place() does.
Placements place_at_rest(const Scene& scene, NodeId top);

/// Returns a node's transform as place_at_rest() takes it.
Affine rest_transform_of(const Node& node);

/// Counts the nodes, each as often as instancing repeats it. Throws InputError for a cycle, or for too much nesting or
/// instancing.
uint64_t count_placed_nodes(const Scene& scene);

/// Places only the shapes and lights of the nodes that have these indices in scene order. The indices must be
/// ascending.
Placements place_sample(const Scene& scene, std::span<const uint64_t> indices);

/// The shapes and lights that lie at or below some of the nodes.
struct PartialPlacements : Placements {
  std::vector<uint32_t> shape_indices;  ///< The index of each shape among all that place() returns.
};

/// An index of the scene graph, with which some nodes can be placed without reading the others. It is valid until the
/// scene's graph_revision() changes.
class GraphIndex {
 public:
  GraphIndex() = default;

  /// Throws InputError for a cycle, or for too much nesting or instancing.
  explicit GraphIndex(const Scene& scene);

  /// Places what lies at or below the marked nodes. `is_marked` has an entry for each node.
  PartialPlacements place_marked(const Scene& scene, const std::vector<bool>& is_marked) const;

 private:
  std::vector<uint32_t> shape_counts_;  ///< The number of shapes at or below each node.
  /// The (parent, child) links, in post-order: a link comes after all links from its child.
  std::vector<std::pair<NodeId, NodeId>> links_;
};

}  // namespace twinray
