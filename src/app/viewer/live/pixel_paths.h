#pragma once

#include "app/session/renderer/renderer.h"
#include "app/viewer/edit/document.h"

namespace twinray::viewer {

/// The first paths of a pixel that was clicked.
struct PixelPaths {
  static constexpr uint32_t max_paths = 16;

  Snapshot scene;
  glm::uvec2 pixel;
  Device device;
  std::vector<PathTrace> paths;
};

}  // namespace twinray::viewer
