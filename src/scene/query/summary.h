#pragma once

#include <string>
#include <vector>

#include "scene/graph/scene.h"

namespace twinray {

/// Statistics of a scene. Hidden nodes are not counted.
struct SceneSummary {
  /// Mesh triangles before subdivision, unusable ones included, each as often as it is instanced.
  uint64_t triangles = 0;
  uint64_t empty_triangles = 0;  ///< Triangles with no area. They are dropped, which cannot change the image.
  uint64_t shapes = 0;           ///< Analytic shapes and meshes, each as often as it is instanced.
  uint64_t strands = 0;          ///< Of curves, single points included, each as often as it is instanced.
  uint64_t materials = 0;
  uint64_t lights = 0;  ///< Lights, emitting shapes, and the environment unless it is black.
  Bounds bounds;

  /// Warnings of what will be left out of the image, with counts.
  std::vector<std::string> warnings;
};

/// Throws InputError as place() does.
SceneSummary summarize(const Scene& scene);

}  // namespace twinray
