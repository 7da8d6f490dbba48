#pragma once

#include <string>
#include <vector>

#include "scene/graph/scene.h"

namespace twinray {

/// What a scene holds. Hidden nodes count for nothing.
struct SceneSummary {
  uint64_t triangles = 0;        ///< Of meshes: unusable ones included, and each as often as it is instanced.
  uint64_t empty_triangles = 0;  ///< Those with no area. They are dropped, which no picture can show.
  uint64_t shapes = 0;           ///< Analytic shapes and meshes, each as often as it is instanced.
  uint64_t materials = 0;
  uint64_t lights = 0;  ///< Lights, emitting shapes, and the environment unless it is black.
  Bounds bounds;

  /// What will be left out of the picture, with counts.
  std::vector<std::string> warnings;
};

/// Throws InputError as place() does.
SceneSummary summarize(const Scene& scene);

}  // namespace twinray
