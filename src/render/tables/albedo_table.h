#pragma once

#include <span>

#include "base/math/vector.h"

namespace twinray {

/// The directional albedo table that kernel::Albedos reads. generate_albedos.cpp computes it during the build.
std::span<const Vec2> albedo_table();

}  // namespace twinray
