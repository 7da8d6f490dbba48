#pragma once

#include "app/session/comparison/findings.h"
#include "app/session/output/render_result.h"

namespace twinray {

/// What a comparison of the CPU with the GPU knows beyond their images.
struct DeviceComparison {
  RenderResult cpu, gpu;
  std::optional<glm::uvec2> first_pixel;  ///< That differs.
  std::optional<Divergence> divergence;   ///< In that pixel, unless its paths agree when they are traced alone.

  std::vector<Findings::Row> rows(const SceneOptions& scene) const;
  void add_to(JsonWriter& json) const;
};

}  // namespace twinray
