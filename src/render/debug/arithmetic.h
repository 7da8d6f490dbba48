#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/math/vector.h"

// Whole images can agree while, say, denormals do not, so each operation is also probed on its own.

namespace twinray {

/// Gives the results of kernel::operate() for one pair of arguments after another. Doubles hold them all exactly.
using ArithmeticProbe = std::function<std::vector<double>(std::span<const Vec2> arguments)>;

size_t operation_count();
std::vector<double> operate_on_cpu(std::span<const Vec2> arguments);

/// A line for each known result that a device gets wrong, and for each operation on which it differs from the CPU.
std::vector<std::string> find_arithmetic_faults(const ArithmeticProbe& calculate);

}  // namespace twinray
