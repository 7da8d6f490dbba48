#pragma once

#include "app/cli/common/outcome.h"
#include "app/cli/comparison/findings.h"

namespace twinray::cli {

/// What a comparison of the CPU with the GPU knows beyond their images.
struct DeviceComparison {
  Outcome cpu, gpu;
  std::optional<glm::uvec2> first_pixel;  ///< That differs.
  std::optional<Parting> parting;         ///< In that pixel, unless its paths agree when they are traced alone.

  std::vector<Findings::Row> rows(const SceneOptions& scene) const;
  void add_to(JsonWriter& json) const;
};

}  // namespace twinray::cli
