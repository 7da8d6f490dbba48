#pragma once

#include <map>

#include "scene/query/placement.h"

namespace twinray {

/// Rays pass through the back of a face whose node is `doubled`, and meet its twin instead. If that twin has been
/// hidden, moved or deleted, this class adds a reversed copy of the face in its place, so the face has two sides again.
class MissingTwins {
 public:
  /// Replaces the meshes that lack twins, with ones that last until the next call.
  void supply(const Scene& scene, std::span<PlacedShape> shapes);

 private:
  /// The meshes that have one transform, and for each whether its faces need twins.
  using Group = std::vector<std::pair<SharedMesh, bool>>;

  /// For each group, the meshes that take the places of its own.
  std::map<Group, std::vector<SharedMesh>> replacements_;
};

}  // namespace twinray
