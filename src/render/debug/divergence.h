#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace twinray {

/// The first value on which two devices disagree.
struct Divergence {
  uint32_t sample;
  uint32_t bounce;
  std::string stage;  ///< That made the value, such as "shading".
  std::string value;  ///< Such as "throughput.g".
  std::string first, second;
};

namespace kernel {
struct PathRecord;
}  // namespace kernel

/// Among two devices' records of the same samples of the same flat scene: by sample, then by bounce, and then in the
/// order in which the stages make their values.
std::optional<Divergence> find_divergence(std::span<const kernel::PathRecord> first,
                                          std::span<const kernel::PathRecord> second);

}  // namespace twinray
