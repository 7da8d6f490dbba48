#pragma once

#include <array>
#include <optional>
#include <string>

#include "base/math/bounds.h"
#include "scene/common/animation.h"
#include "scene/common/limits.h"
#include "scene/elements/settings.h"

namespace twinray {

/// The extent of the image that a field of view spans.
enum class FovAxis : uint8_t { vertical, horizontal, diagonal, smaller, larger };

constexpr std::array<std::string_view, 5> names_of(FovAxis /*tag*/) {
  return {"vertical", "horizontal", "diagonal", "smaller", "larger"};
}

/// A fisheye is equidistant across the field of view. An equirectangular camera sees the whole sphere.
enum class Projection : uint8_t { perspective, orthographic, fisheye, equirectangular };

constexpr std::array<std::string_view, 4> names_of(Projection /*tag*/) {
  return {"perspective", "orthographic", "fisheye", "equirectangular"};
}

/// OpenCV's coefficients of lens distortion: k1, k2, p1, p2 and k3, or for a fisheye k1 to k4.
using Distortion = std::array<float, 5>;

struct Camera {
  std::optional<Vec3> position;  ///< If absent, the camera is far enough from `look_at` to see the whole scene.
  std::optional<Vec3> look_at;   ///< If absent, the camera looks at the centre of the scene.
  Vec3 up{0, 1, 0};
  float fov = 40;
  FovAxis fov_axis = FovAxis::vertical;
  /// The lens shift. It moves the view to the right and up, by fractions of the image, with no change of perspective.
  Vec2 shift{0};
  float pixel_aspect = 1;  ///< A pixel's width over its height.
  bool mirrored = false;   ///< Swaps left and right.
  Projection projection = Projection::perspective;
  Distortion distortion{};
  /// The extent of an orthographic view along `fov_axis`. If absent, it is what `fov` spans at `look_at`.
  std::optional<float> size;
  float aperture = 0;  ///< The radius of the thin lens, or 0 for a pinhole.
  /// The distance in focus, along the view direction. If absent, `look_at` is in focus.
  std::optional<float> focus_distance;
  float near_plane = 0;            ///< The camera sees nothing nearer than this, along the view direction.
  std::optional<float> far_plane;  ///< The camera sees nothing farther than this, along the view direction.
  /// If not 0, the size that the image takes when this camera is chosen.
  uint32_t image_width = 0, image_height = 0;
  SharedAnimation<Camera> motion;
  /// The name of the animated camera in a glTF file from which this camera takes its motion, when that animation plays.
  std::string follows;
  Vec3 followed_origin{0};  ///< The point in that glTF file's space that is the scene's origin.

  std::optional<float> focal_length;  ///< In millimetres. It takes the place of `fov`.
  float sensor_size = 36;             ///< In millimetres, along the image's longer side.
  std::optional<float> f_stop;        ///< It takes the place of `aperture`, for a scene in metres.
  std::optional<Vec3> focus_point;    ///< It takes the place of `focus_distance`.
  std::string focus_node;             ///< The middle of the node of this name takes the place of both.

  static constexpr auto fields() {
    return std::tuple{Field{"position", &Camera::position, limits::positions},
                      Field{"look_at", &Camera::look_at, limits::positions},
                      Field{"up", &Camera::up},
                      Field{"fov", &Camera::fov, Range{0, 360}, Quantity::degrees},
                      Field{"fov_axis", &Camera::fov_axis},
                      Field{"focal_length", &Camera::focal_length, Range{0.1, 1e6}},
                      Field{"sensor_size", &Camera::sensor_size, Range{0.1, 1e4}},
                      Field{"shift", &Camera::shift, Range{-1000, 1000}},
                      Field{"pixel_aspect", &Camera::pixel_aspect, Range{1e-3, 1e3}},
                      Field{"mirrored", &Camera::mirrored},
                      Field{"projection", &Camera::projection},
                      Field{"distortion", &Camera::distortion, Range{-1e6, 1e6}},
                      Field{"size", &Camera::size, limits::lengths},
                      Field{"aperture", &Camera::aperture, limits::sizes},
                      Field{"focus_distance", &Camera::focus_distance, limits::lengths},
                      Field{"f_stop", &Camera::f_stop, Range{1e-9, 1e12}},
                      Field{"focus_point", &Camera::focus_point, limits::positions},
                      Field{"focus_node", &Camera::focus_node},
                      Field{"near_plane", &Camera::near_plane, limits::sizes},
                      Field{"far_plane", &Camera::far_plane, limits::lengths},
                      Field{"image_width", &Camera::image_width, Range{0, limits::image_side}},
                      Field{"image_height", &Camera::image_height, Range{0, limits::image_side}}};
  }

  std::optional<FieldProblem> find_conflict() const;

  /// Whether the position or the look-at point is left for framed() to choose.
  bool is_automatic() const { return !position || !look_at; }
  /// Whether straight lines stay straight, so that a matrix describes the projection.
  bool is_rectilinear() const {
    return projection == Projection::orthographic ||
           (projection == Projection::perspective && distortion == Distortion{});
  }

  Camera at(Moment moment) const { return motion ? motion->at(moment, *this) : *this; }

  bool operator==(const Camera&) const = default;
};

/// Updates the image size after a change of camera. The image takes the new camera's size, if it has one, unless the
/// image had been resized away from the previous camera's size.
void follow_image_size(const Camera& previous, const Camera& chosen, RenderSettings& settings);

/// One of the views that a scene offers.
struct NamedCamera {
  std::string name;
  Camera camera;

  bool operator==(const NamedCamera&) const = default;
};

/// A camera and a seed that take the place of a scene's own, for one of many images.
struct CameraView {
  Camera camera;
  uint32_t seed = 0;
  /// The cameras of the neighbouring frames, for optical flow. By default they are this one, as its motion moves it.
  std::optional<Camera> next, previous;
};

/// Where a camera stands and what it sees: the image's corners lie along forward + shift ± right ± up. An orthographic
/// one looks along `forward` from a rectangle with the corners position + shift ± right ± up. For a fisheye or an
/// equirectangular camera, the lengths of `right` and `up` are angles in radians.
struct View {
  DVec3 position, forward, right, up;
  DVec3 shift{0};
  bool is_orthographic = false;
};

/// Whether the subject must fit from the camera's side alone, or also once the camera has circled it.
enum class Framing : uint8_t { one_side, all_round };

/// Returns the camera with a missing position or look-at point chosen so that it shows all of `subject`. `aspect` is
/// the image's width over its height.
Camera framed(Camera camera, const Bounds& subject, double aspect, Framing framing = Framing::one_side);

/// Returns the radius of a camera's lens.
double lens_radius_of(const Camera& camera, double aspect);

/// Returns the depth that is in focus. The camera must not be automatic, and its `focus_node` is ignored.
float focus_distance_of(const Camera& camera);

/// Returns a camera's position and axes. The camera must have a position and a look-at point; framed() fills them in.
View view_of(const Camera& camera, double aspect);

}  // namespace twinray
