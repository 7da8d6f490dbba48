#pragma once

#include "app/session/renderer/renderer.h"

namespace twinray {

struct FaultWarning {
  SampleFaults faults;
  std::string text;  ///< How many, what became of them, and the place of the first.
};

/// Returns a warning for each kind of faulty sample, NaN or saturated, that has occurred.
std::vector<FaultWarning> warnings_of(const Progress& progress);

}  // namespace twinray
