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
  std::string stage;  ///< The stage that computed the value, such as "shading".
  std::string value;  ///< The value's name, such as "throughput.g".
  /// The value on each of the two devices, as text.
  std::string first, second;
};

namespace kernel {
struct PathRecord;
}  // namespace kernel

/// Finds the first difference between two devices' records of the same samples of the same flat scene. It searches by
/// sample, then by bounce, and then in the order in which the stages compute their values.
std::optional<Divergence> find_divergence(std::span<const kernel::PathRecord> first,
                                          std::span<const kernel::PathRecord> second);

}  // namespace twinray
