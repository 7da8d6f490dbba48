#pragma once

#include "base/math/affine.h"
#include "scene/io/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// The object's property "to_world", or the identity if it has none.
Affine read_to_world(const Element& object);

/// Of a <transform>.
Affine read_transform(const Element& transform);

}  // namespace twinray::io::mitsuba
