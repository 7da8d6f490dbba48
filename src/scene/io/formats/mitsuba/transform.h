#pragma once

#include "base/math/affine.h"
#include "scene/io/formats/mitsuba/element.h"

namespace twinray::io::mitsuba {

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// Returns the object's property "to_world", or the identity if it has none.
Affine read_to_world(const Element& object);

/// Reads a <transform>.
Affine read_transform(const Element& transform);

/// Returns the angles about X, Y and Z, in that order and in degrees, that make up a rotation.
Vec3 euler_angles_of(const glm::dmat3& axes);

}  // namespace twinray::io::mitsuba
