#pragma once

#include "base/math/affine.h"
#include "scene/io/formats/pbrt/statement.h"

namespace twinray::io::pbrt {

/// Returns the transform of a statement that has numbers, such as Translate or ConcatTransform.
Affine transform_of(const Statement& statement);

}  // namespace twinray::io::pbrt
