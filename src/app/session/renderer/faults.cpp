#include "app/session/renderer/faults.h"

#include <fmt/format.h>

namespace twinray {

std::vector<FaultWarning> warnings_of(const Progress& progress) {
  std::vector<FaultWarning> warnings;
  const auto add = [&](const SampleFaults& faults, std::string_view fate) {
    if (faults.count == 0) return;
    warnings.push_back(
        {faults, fmt::format("{} sample{} {}; the first is sample {} of pixel {},{}", faults.count,
                             faults.count == 1 ? "" : "s", fate, faults.first_sample, faults.first_x, faults.first_y)});
  };
  add(progress.not_a_number, "came out as NaN and counted as black");
  add(progress.saturated, "saturated the film and counted as 2^47");
  return warnings;
}

}  // namespace twinray
