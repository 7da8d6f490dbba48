#pragma once

#include "scene/graph/node_path.h"

namespace twinray {

/// Counts the shapes and lights that nodes expand to, visiting each stored node once. The scene must not change.
class ShapeCounter {
 public:
  struct Count {
    uint64_t shapes = 0;
    uint64_t lights = 0;
  };

  explicit ShapeCounter(const Scene& scene) : scene_(scene), counts_(scene.nodes().size()) {}

  /// Counts the shapes and lights at or below a node, each as often as it is instanced.
  Count of(NodeId id);

  /// Returns the path to the shape that place() lists at this index, or an empty path if there is none.
  NodePath path_to_shape(uint64_t index);

 private:
  const Scene& scene_;
  std::vector<std::optional<Count>> counts_;
};

inline NodePath path_to_shape(const Scene& scene, uint64_t index) { return ShapeCounter(scene).path_to_shape(index); }

}  // namespace twinray
