#pragma once

#include "scene/graph/node_path.h"

namespace twinray {

/// Counts the shapes and lights that nodes expand to, visiting each stored node once. The scene must not change.
class Census {
 public:
  struct Count {
    uint64_t shapes = 0;
    uint64_t lights = 0;
  };

  explicit Census(const Scene& scene) : scene_(scene), counts_(scene.nodes().size()) {}

  Count of(NodeId id);

  /// The path to the shape that place() lists at this index.
  NodePath path_to_shape(uint64_t index);

 private:
  const Scene& scene_;
  std::vector<std::optional<Count>> counts_;
};

inline NodePath path_to_shape(const Scene& scene, uint64_t index) { return Census(scene).path_to_shape(index); }

}  // namespace twinray
