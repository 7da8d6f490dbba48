#pragma once

#include <array>
#include <bit>

#include "base/math/affine.h"
#include "render/kernel/data/object.h"

namespace twinray {

inline kernel::ObjectSpace object_space_of(const Affine& world_from_object) {
  return {.inverse = rows_of(glm::inverse(world_from_object.linear)),
          .origin = world_from_object.translation,
          .linear = rows_of(world_from_object.linear)};
}

/// A key by which shapes that have the same transform are grouped.
using TransformKey = std::array<uint32_t, 12>;

/// The key holds the transform in floats, which hides the rounding of transforms that were multiplied in another order.
inline TransformKey transform_key_of(const Affine& transform) {
  return std::bit_cast<TransformKey>(glm::mat4x3(transform.to_matrix()) + 0.0f);  // Adding zero turns -0 into 0.
}

}  // namespace twinray
