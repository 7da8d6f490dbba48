#pragma once

#include <optional>
#include <vector>

#include "render/flatten/storage/flat_scene.h"

namespace twinray {

/// What a few unguided paths, traced on the host, say about a scene.
struct Pilot {
  static constexpr uint32_t paths = 4096;

  struct Vertex {
    Vec3 position;
    kernel::Side side;
  };

  std::vector<Vertex> vertices;
  kernel::GuideConstants constants;  ///< The cube that holds nearly all vertices, and the unit of light.
};

/// Whether the settings leave it open that the scene is guided. If not, there is no need for a pilot.
bool may_be_guided(const kernel::SceneConstants& constants);

/// Traces the pilot paths. Returns nothing if the scene is not to be guided: in automatic mode, if paths leave it after
/// few bounces. Neither a device, a clock nor the spp enters that decision.
std::optional<Pilot> run_pilot(const kernel::SceneView& scene, bool checks_indices);

}  // namespace twinray
