#include "app/viewer/edit/navigation.h"

#include <glm/trigonometric.hpp>

#include "base/math/affine.h"

namespace twinray::viewer {
namespace {

/// The smallest angle in degrees between the view and `up` or its opposite. Any nearer, and rounding would decide the
/// camera's right vector.
constexpr double min_pole_degrees = 0.1;

Camera with_position(const Camera& camera, DVec3 position, DVec3 pivot) {
  Camera moved = camera;
  moved.position = position;
  moved.look_at = pivot;
  return find_problem(moved) ? camera : moved;
}

DVec3 unit_up(const Camera& camera) { return glm::normalize(DVec3(camera.up)); }
DVec3 to_pivot(const Camera& camera) { return DVec3(*camera.look_at) - DVec3(*camera.position); }

/// Returns the camera's orthographic size times `factor`. In a square image, every `fov_axis` but the diagonal spans
/// one side.
float orthographic_size(const Camera& camera, double factor = 1) {
  const double side = 2 * glm::length(view_of(camera, 1).up);
  const double size = camera.size.value_or(camera.fov_axis == FovAxis::diagonal ? side * std::numbers::sqrt2 : side);
  return static_cast<float>(clamp(size * factor, limits::lengths.lowest, limits::lengths.highest));
}

/// The vector to the pivot, after the view has turned to the right and down.
DVec3 turned(const Camera& camera, Vec2 degrees) {
  const DVec3 ahead = to_pivot(camera);
  const DVec3 up = unit_up(camera);
  const DVec3 right = glm::cross(ahead, up);
  const double from_up = glm::degrees(std::atan2(glm::length(right), glm::dot(ahead, up)));
  const double down = clamp(from_up + degrees.y, min_pole_degrees, 180 - min_pole_degrees) - from_up;
  const Affine yaw = Affine::rotation(up, camera.mirrored ? degrees.x : -degrees.x);
  return (yaw * Affine::rotation(glm::normalize(right), -down)).linear * ahead;
}

}  // namespace

double pivot_distance(const Camera& camera) { return glm::length(to_pivot(camera)); }

Camera prepare_for_navigation(Camera camera, std::optional<float> center_depth) {
  const View view = view_of(camera, 1);
  const DVec3 view_up = glm::normalize(view.up);
  for (const DVec3 axis : {DVec3(0, 1, 0), DVec3(0, 0, 1)}) {
    const bool has_no_roll = abs(glm::dot(glm::normalize(view.right), axis)) < 1e-3;
    if (has_no_roll && glm::dot(view_up, axis) > 0.1) {
      camera.up = axis;
      break;
    }
  }
  if (!center_depth || abs(pivot_distance(camera) - 1) > 1e-3) return camera;
  if (view.is_orthographic) camera.size = orthographic_size(camera);
  if (camera.aperture > 0 || camera.f_stop)
    camera.focus_distance = camera.focus_distance.value_or(pivot_distance(camera));
  return with_position(camera, view.position, view.position + view.forward * double{*center_depth});
}

Camera orbit(const Camera& camera, Vec2 degrees) {
  return with_position(camera, DVec3(*camera.look_at) - turned(camera, degrees), *camera.look_at);
}

Camera turn(const Camera& camera, Vec2 degrees) {
  return with_position(camera, *camera.position, DVec3(*camera.position) + turned(camera, degrees));
}

Camera pan(const Camera& camera, Vec2 drag, double aspect) {
  const View view = view_of(camera, aspect);
  const DVec3 step = (view.up * double{drag.y} - view.right * double{drag.x}) *
                     (view.is_orthographic ? 2 : 2 * pivot_distance(camera));
  return with_position(camera, view.position + step, DVec3(*camera.look_at) + step);
}

Camera dolly(Camera camera, double factor) {
  if (camera.projection == Projection::orthographic) {
    camera.size = orthographic_size(camera, factor);
    return camera;
  }
  // Any nearer, and float precision could not hold the direction between the two points.
  const double nearest = 1e-4 * max(max_component(abs(*camera.look_at)), 1e-3f);
  if (factor < 1 && pivot_distance(camera) * factor < nearest) return camera;
  return with_position(camera, DVec3(*camera.look_at) - to_pivot(camera) * factor, *camera.look_at);
}

Camera fly(const Camera& camera, DVec3 step) {
  const View view = view_of(camera, 1);
  const DVec3 offset = glm::normalize(view.right) * step.x + unit_up(camera) * step.y + view.forward * step.z;
  return with_position(camera, view.position + offset, DVec3(*camera.look_at) + offset);
}

Camera frame_subject(const Camera& camera, const Bounds& subject, double aspect) {
  if (subject.is_empty()) return camera;
  // Without a size, an orthographic camera spans what a perspective one does at the pivot.
  Camera unsized = camera;
  unsized.size.reset();
  Camera perspective = unsized;
  perspective.projection = {};
  const View view = view_of(perspective, aspect);
  const double tangent = min(glm::length(view.right), glm::length(view.up));
  const double radius = glm::length(DVec3(subject.size())) / 2;
  const double distance = radius > 0 ? radius * sqrt(1 + square(tangent)) / tangent : pivot_distance(camera);
  return with_position(unsized, DVec3(subject.center()) - view.forward * distance, subject.center());
}

Camera look_from(const Camera& camera, Side side) {
  const DVec3 up = unit_up(camera);
  const DVec3 right = glm::normalize(glm::cross(up, abs(up.z) < 0.9 ? DVec3(0, 0, 1) : DVec3(0, -1, 0)));
  const DVec3 outward = side == Side::right ? right : glm::cross(right, up);
  const Camera level =
      with_position(camera, DVec3(*camera.look_at) + outward * pivot_distance(camera), *camera.look_at);
  return side == Side::top ? orbit(level, {0, 90}) : level;
}

}  // namespace twinray::viewer
