#pragma once

#include <vector>

#include "render/kernel/data/curve_leaf.h"
#include "scene/elements/mesh.h"

namespace twinray {

/// One of the equal parts into which a segment of a strand is cut, so that it is nearly straight and fills more of its
/// AABB. The cuts depend on the curve alone.
struct CurvePiece {
  uint32_t first_point;
  uint8_t index, count;  ///< The count is 0 for a strand of one point.
};

std::vector<CurvePiece> pieces_of(const Mesh& mesh);

/// The piece's record in SceneView::faces.
UVec3 face_of(const Mesh& mesh, CurvePiece piece);

kernel::CurveLeaf leaf_of(const Mesh& mesh, CurvePiece piece, uint32_t primitive);

}  // namespace twinray
