#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/math/vector.h"

// Checks a device's arithmetic against IEEE 754 and the CPU. Whole images can agree while, say, denormals do not, so
// each operation is also probed on its own.

namespace twinray {

/// A function that runs kernel::operate() on a device for each pair of arguments, and returns all results in order.
/// Doubles hold them exactly.
using ArithmeticProbe = std::function<std::vector<double>(std::span<const Vec2> arguments)>;

/// Returns how many results kernel::operate() gives for one pair of arguments.
size_t operation_count();
/// The CPU's ArithmeticProbe.
std::vector<double> operate_on_cpu(std::span<const Vec2> arguments);

/// Returns a message for each known result that a device gets wrong, and for each operation on which it differs from
/// the CPU.
std::vector<std::string> find_arithmetic_faults(const ArithmeticProbe& calculate);

}  // namespace twinray
