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
  Rgb direct{0};     ///< The light that shading gave the shadow ray.
  Rgb arrived{0};    ///< What was left of that once the ray had been traced.

  bool is_blocked() const { return !is_zero(direct) && is_zero(arrived); }
};

struct PathRecord {
  SampleId sample{};
  std::vector<Step> steps;
  std::optional<Fault> fault;  ///< What cut the path short.
};

}  // namespace twinray::kernel
