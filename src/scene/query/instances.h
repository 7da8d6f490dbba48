#pragma once
// Instances in the sense of segmentation: the things that a data set labels. docs/data-sets.md gives the rules.

#include <vector>

#include "scene/graph/node_path.h"

namespace twinray {

/// A whole placed model or prototype, or a shape that is part of none.
struct LabelledInstance {
  NodeId node{};  ///< The node in whose space the instance has its own coordinates.
  Affine world_from_instance;
  uint32_t class_id = 0;  ///< That of its node, or 0 for none.
};

struct ShapeLabel {
  uint32_t instance;  ///< An index into SceneInstances::instances.
  uint32_t class_id;
  /// The transform from the space of the shape's node to that of its instance, while no animation plays.
  Affine instance_from_node;
  NodeId parent;  ///< The node whose child or prototype the shape's node is.
};

struct SceneInstances {
  std::vector<LabelledInstance> instances;  ///< In scene order. Hidden ones count, so that hiding renumbers nothing.
  std::vector<ShapeLabel> shapes;           ///< In the order of place().
};

/// Throws InputError as place() does.
SceneInstances find_instances(const Scene& scene);

}  // namespace twinray
