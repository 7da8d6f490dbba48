#pragma once

#include <optional>
#include <vector>

#include "render/kernel/integrator/stage.h"

namespace twinray::kernel {

/// The values that pass between the stages in one bounce of a path, exactly as a device had them.
struct Step {
  Path path;  ///< As it set out.
  Hit hit;
  Rgb emitted{0};
  Ray shadow_ray{};  ///< Only if there is `direct` light.
  Rgb direct{0};
  bool is_blocked = false;
};

struct PathRecord {
  SampleId sample{};
  std::vector<Step> steps;
  std::optional<Fault> fault;  ///< What cut the path short.
};

}  // namespace twinray::kernel
