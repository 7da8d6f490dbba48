#pragma once

#include "app/session/renderer/renderer.h"

namespace twinray {

struct FaultWarning {
  SampleFaults faults;
  std::string text;  ///< How many, what became of them, and the place of the first.
};

/// One for each kind of faulty sample that there has been.
std::vector<FaultWarning> warnings_of(const Progress& progress);

}  // namespace twinray
