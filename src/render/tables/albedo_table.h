#pragma once

#include <span>

#include "base/math/vector.h"

namespace twinray {

/// What kernel::Albedos reads. The build computes it, with generate_albedos.cpp.
std::span<const Vec2> albedo_table();

}  // namespace twinray
