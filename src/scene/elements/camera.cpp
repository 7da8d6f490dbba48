#include "scene/elements/camera.h"

#include <glm/geometric.hpp>

#include "base/error.h"
#include "base/math/affine.h"

namespace twinray {
namespace {

bool are_parallel(DVec3 a, DVec3 b) { return glm::length(glm::cross(glm::normalize(a), glm::normalize(b))) < 1e-6; }

/// Returns half the image's height, given half of its extent along the camera's `fov_axis`.
double half_height(const Camera& camera, double aspect, double half_extent) {
  switch (camera.fov_axis) {
    case FovAxis::horizontal: return half_extent / aspect;
    case FovAxis::diagonal: return half_extent / sqrt(1 + square(aspect));
    case FovAxis::smaller: return half_extent / min(aspect, 1.0);
    case FovAxis::larger: return half_extent / max(aspect, 1.0);
    case FovAxis::vertical: break;
  }
  return half_extent;
}

/// Returns half the image's height at unit distance from the camera, or for a fisheye in radians.
double half_height(const Camera& camera, double aspect) {
  if (camera.projection == Projection::equirectangular) return std::numbers::pi / 2;
  if (camera.focal_length) return camera.sensor_size / 2.0 / *camera.focal_length / max(aspect, 1.0);
  if (camera.projection == Projection::fisheye) return half_height(camera, aspect, camera.fov * std::numbers::pi / 360);
  const auto [sine, cosine] = portable::sin_cos_degrees(camera.fov / 2.0);
  return half_height(camera, aspect, sine / cosine);
}

/// Returns the direction from which a scene with this unit up vector is usually seen.
DVec3 front_for(DVec3 up) { return abs(up.z) < 0.9 ? DVec3(0, 0, 1) : DVec3(0, -1, 0); }

/// The direction from the subject to an automatic camera: from the front, a little to the right and above.
DVec3 three_quarter_view(DVec3 up) {
  up = glm::normalize(up);
  const DVec3 right = glm::normalize(glm::cross(up, front_for(up)));
  return glm::normalize(glm::cross(right, up) + 0.5 * right + 0.4 * up);
}

/// Returns how far from `look_at`, in the direction `back`, the camera must be for the box to fill all but a margin of
/// the view.
double distance_to_see(const Bounds& box, const Camera& camera, double aspect, DVec3 back) {
  constexpr double filled = 0.92;
  const double tangent = half_height(camera, aspect) * filled;
  const DVec3 right = glm::normalize(glm::cross(DVec3(camera.up), back));
  double distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const DVec3 weights(corner & 1, corner >> 1 & 1, corner >> 2);
    const DVec3 offset = DVec3(box.lower) + DVec3(box.size()) * weights - DVec3(*camera.look_at);
    const double spread = max(abs(glm::dot(offset, right)) / aspect, abs(glm::dot(offset, glm::cross(back, right))));
    const double nearness = glm::dot(offset, back);
    distance = max(distance, max(nearness, 0.0) + spread / tangent);
  }
  return distance;
}

}  // namespace

std::optional<FieldProblem> Camera::find_conflict() const {
  const bool is_fisheye = projection == Projection::fisheye;
  if (is_fisheye && fov == 0) return FieldProblem{"fov", "must be above 0"};
  if (constexpr Range flat{0, 180, true};
      !is_fisheye && projection != Projection::equirectangular && !flat.contains(fov))
    return FieldProblem{"fov", "must be " + flat.describe()};
  if (is_fisheye && distortion[4] != 0) return FieldProblem{"distortion", "of a fisheye has four numbers, k1 to k4"};
  if (!is_fisheye && projection != Projection::perspective && distortion != Distortion{})
    return FieldProblem{"distortion", "is only for a perspective camera or a fisheye"};
  if (is_zero(up)) return FieldProblem{"up", "must not be zero"};
  if ((image_width == 0) != (image_height == 0))
    return FieldProblem{"image_width", "goes together with \"image_height\""};
  if (far_plane && *far_plane <= near_plane) return FieldProblem{"far_plane", "must lie beyond the near plane"};
  if (is_automatic()) return std::nullopt;
  if (*position == *look_at) return FieldProblem{"look_at", "must differ from the camera's position"};
  if (are_parallel(DVec3(*look_at) - DVec3(*position), up)) {
    return FieldProblem{"up", "must not lie along the direction of view"};
  }
  return std::nullopt;
}

void follow_image_size(const Camera& previous, const Camera& chosen, RenderSettings& settings) {
  const bool was_resized =
      previous.image_width != 0 && (settings.width != previous.image_width || settings.height != previous.image_height);
  if (chosen.image_width == 0 || was_resized) return;
  settings.width = chosen.image_width;
  settings.height = chosen.image_height;
}

Camera framed(Camera camera, const Bounds& subject, double aspect, Framing framing) {
  aspect *= camera.pixel_aspect;
  const Bounds box = subject.is_empty() ? Bounds{Vec3(-1), Vec3(1)} : subject;
  const DVec3 target = camera.look_at.value_or(box.center());
  camera.look_at = target;
  if (!camera.position) {
    const DVec3 back = three_quarter_view(camera.up);
    double distance = distance_to_see(box, camera, aspect, back);
    for (int degrees = 5; framing == Framing::all_round && degrees < 360; degrees += 5) {
      const Affine turn = Affine::rotation(glm::normalize(DVec3(camera.up)), degrees);
      distance = max(distance, distance_to_see(box, camera, aspect, turn.linear * back));
    }
    if (!(distance < 0x1p40)) throw InputError("camera: \"fov\" is too narrow for the scene to be framed");
    camera.position = target + back * distance;
  }

  // A camera that was given only a position may stand at the centre of the scene, or straight above it.
  const DVec3 position = *camera.position;
  const DVec3 ahead = -front_for(glm::normalize(DVec3(camera.up)));
  if (camera.position == camera.look_at) camera.look_at = position + ahead * max(glm::length(position), 1.0);
  if (are_parallel(DVec3(*camera.look_at) - position, camera.up)) camera.up = ahead;
  return camera;
}

double lens_radius_of(const Camera& camera, double aspect) {
  if (!camera.f_stop) return camera.aperture;
  aspect *= camera.pixel_aspect;
  const double millimetres = camera.sensor_size / 2.0 / (half_height(camera, aspect) * max(aspect, 1.0));
  return millimetres / 1000 / (2 * *camera.f_stop);
}

float focus_distance_of(const Camera& camera) {
  const Vec3 ahead = camera.look_at.value() - camera.position.value();
  if (!camera.focus_point) return camera.focus_distance.value_or(length(ahead));
  const Vec3 offset = *camera.focus_point - *camera.position;
  const bool is_panoramic =
      camera.projection == Projection::fisheye || camera.projection == Projection::equirectangular;
  const float depth = is_panoramic ? length(offset) : dot(offset, normalize(ahead));
  return depth > 0 ? depth : length(ahead);  // Nothing behind the camera can be in focus.
}

View view_of(const Camera& camera, double aspect) {
  aspect = camera.projection == Projection::equirectangular ? 2 : aspect * camera.pixel_aspect;
  const DVec3 position = camera.position.value();
  const DVec3 forward = glm::normalize(DVec3(camera.look_at.value()) - position);
  const DVec3 right = glm::normalize(glm::cross(forward, DVec3(camera.up)));
  const bool is_orthographic = camera.projection == Projection::orthographic;
  double height = half_height(camera, aspect);
  if (is_orthographic) {
    height = camera.size ? half_height(camera, aspect, *camera.size / 2.0)
                         : height * glm::distance(DVec3(*camera.look_at), position);
  }
  View view{.position = position,
            .forward = forward,
            .right = right * (camera.mirrored ? -height : height) * aspect,
            .up = glm::cross(right, forward) * height,
            .is_orthographic = is_orthographic};
  view.shift = view.right * (2.0 * camera.shift.x) + view.up * (2.0 * camera.shift.y);
  return view;
}

}  // namespace twinray
