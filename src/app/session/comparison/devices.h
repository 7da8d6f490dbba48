#pragma once

#include "app/session/comparison/summary.h"
#include "app/session/output/render_result.h"

namespace twinray {

/// What a comparison of the CPU with the GPU knows beyond their images.
struct DeviceComparison {
  RenderResult cpu, gpu;
  std::optional<glm::uvec2> first_pixel;  ///< The first pixel that differs.
  std::optional<Divergence> divergence;   ///< Where that pixel's paths diverge, unless they agree when traced alone.

  std::vector<ComparisonSummary::Row> rows(const SceneOptions& scene) const;
  void add_to(JsonWriter& json) const;
};

}  // namespace twinray
