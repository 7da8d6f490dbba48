#pragma once
// What the AOVs of data sets need beyond the scene. No path reads it, so it is made only when those AOVs are asked for.

#include "base/math/motion_key.h"
#include "base/math/span.h"
#include "render/kernel/data/camera.h"

namespace twinray::kernel {

/// A shape at another time, or in another space.
struct ShapePose {
  MotionKey transform;
  uint32_t first_position;  ///< Its vertices in LabelView::positions, or `none` if it is rigid.
  uint32_t is_unmoved;      ///< Whether it is exactly where it is now.
};

struct ShapeLabels {
  uint32_t instance, class_id;  ///< Their values in the AOVs.
  uint32_t first_face;          ///< If it deforms, its triangles in LabelView::faces.
  ShapePose rest;               ///< In the space of its instance.
  ShapePose next, previous;     ///< In the world, at the neighbouring frames.
};

struct AdjacentCameras {
  Camera next, previous;
};

struct LabelView {
  Span<const ShapeLabels> shapes;  ///< Indexed by Object::id.
  Span<const UVec3> faces;
  Span<const Vec3> positions;
  Span<const AdjacentCameras> cameras;  ///< For each view.
  Span<const uint32_t> matte_ids;       ///< The Cryptomatte id of each material, and then of each shape.
};

}  // namespace twinray::kernel
