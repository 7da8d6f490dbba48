#pragma once

#include "base/math/affine.h"
#include "scene/io/formats/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// In a radian.
inline constexpr double degrees = 180 / std::numbers::pi;

/// The object's property "to_world", or the identity if it has none.
Affine read_to_world(const Element& object);

/// Of a <transform>.
Affine read_transform(const Element& transform);

/// The turns about X, Y and Z, in that order and in degrees, that make up a rotation.
Vec3 angles_of(const glm::dmat3& axes);

}  // namespace twinray::io::mitsuba
