#pragma once
// The AOVs that follow a point of a surface to other times: optical flow, and its position in the rest pose.

#include "render/kernel/cameras/camera.h"
#include "render/kernel/data/labels.h"
#include "render/kernel/film/aov_pixel.h"
#include "render/kernel/shapes/surface.h"

namespace twinray::kernel {

/// The flow of a point that the other frame's camera cannot project. The Middlebury format marks unknown flow so too.
inline constexpr float unknown_flow = 1e10f;

TWINRAY_HD Vec3 point_in_pose(const LabelView& labels, const Surface& surface, const ShapePose& pose) {
  if (pose.is_unmoved != 0) return surface.position;
  Vec3 local = surface.object->space.point_to_local(surface.position);
  if (pose.first_position != none) {
    const UVec3 corners =
        labels.faces[labels.shapes[surface.object->id].first_face + surface.point.primitive] + pose.first_position;
    local =
        Matrix3{labels.positions[corners.x], labels.positions[corners.y], labels.positions[corners.z]}.transposed_times(
            surface.point.coordinates);
  }
  return pose.transform.linear * local + pose.transform.origin;
}

TWINRAY_HD_SHARED Vec2 flow_between(const Camera& camera, Vec3 point, const Camera& other_camera, Vec3 other_point) {
  const ImagePoint other = project(other_camera, other_point);
  if (!other.exists) return Vec2(unknown_flow);
  Vec2 flow = other.pixels - project(camera, point).pixels;
  if (other_camera.projection == Projections::index_of<EquirectangularProjection>()) {
    const auto width = static_cast<float>(other_camera.width);
    flow.x -= width * rint(flow.x / width);  // The shorter way round.
  }
  return abs(flow.x) < unknown_flow && abs(flow.y) < unknown_flow ? flow : Vec2(unknown_flow);
}

TWINRAY_HD void add_labels(const LabelView& labels, uint32_t view, const Camera& camera, const Surface& surface,
                           AovPixel& aovs) {
  const ShapeLabels& shape = labels.shapes[surface.object->id];
  const AdjacentCameras& cameras = labels.cameras[view];
  aovs.instance = shape.instance;
  aovs.class_id = shape.class_id;
  aovs.object_position = point_in_pose(labels, surface, shape.rest);
  aovs.flow = flow_between(camera, surface.position, cameras.next, point_in_pose(labels, surface, shape.next));
  aovs.backward_flow =
      flow_between(camera, surface.position, cameras.previous, point_in_pose(labels, surface, shape.previous));
}

}  // namespace twinray::kernel
