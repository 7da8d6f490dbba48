#pragma once

#include "base/math/affine.h"
#include "scene/elements/mesh.h"
#include "scene/io/common/source_file.h"

namespace twinray::io::mitsuba {

/// Reads a file of curves. Each line has a point's X, Y, Z and radius, and an empty line ends a strand. The transform
/// moves the points, and leaves the radii.
SharedMesh read_curves(const SourceFile& file, CurveBasis basis, const Affine& transform);

}  // namespace twinray::io::mitsuba
