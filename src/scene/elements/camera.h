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

enum class Projection : uint8_t { perspective, orthographic };

constexpr std::array<std::string_view, 2> names_of(Projection /*tag*/) { return {"perspective", "orthographic"}; }

struct Camera {
  std::optional<Vec3> position;  ///< If absent, far enough from `look_at` to see the whole scene.
  std::optional<Vec3> look_at;   ///< If absent, the centre of the scene.
  Vec3 up{0, 1, 0};
  float fov = 40;
  FovAxis fov_axis = FovAxis::vertical;
  Vec2 shift{0};  ///< Moves what is seen to the right and up, by fractions of the image, with no change of perspective.
  float pixel_aspect = 1;  ///< A pixel's width over its height.
  bool mirrored = false;   ///< Swaps left and right.
  Projection projection = Projection::perspective;
  std::optional<float>
      size;            ///< What an orthographic camera spans along `fov_axis`; if absent, what `fov` does at `look_at`.
  float aperture = 0;  ///< The radius of a thin lens.
  std::optional<float> focus_distance;  ///< Along the view. If absent, that of `look_at`.
  float near_plane = 0;                 ///< The camera sees through whatever is nearer than this, along the view.
  std::optional<float> far_plane;       ///< It sees nothing beyond this, along the view.
  uint32_t image_width = 0, image_height = 0;  ///< If not 0, the size that the image takes when this camera is chosen.
  SharedAnimation<Camera> motion;
  std::string follows;  ///< The name of the animated camera in a glTF file that gives it its motion, when that plays.
  Vec3 followed_origin{0};  ///< The point of that file which is the scene's origin.

  static constexpr auto fields() {
    return std::tuple{Field{"position", &Camera::position, limits::positions},
                      Field{"look_at", &Camera::look_at, limits::positions},
                      Field{"up", &Camera::up},
                      Field{"fov", &Camera::fov, Range{0, 180, true}, Quantity::degrees},
                      Field{"fov_axis", &Camera::fov_axis},
                      Field{"shift", &Camera::shift, Range{-1000, 1000}},
                      Field{"pixel_aspect", &Camera::pixel_aspect, Range{1e-3, 1e3}},
                      Field{"mirrored", &Camera::mirrored},
                      Field{"projection", &Camera::projection},
                      Field{"size", &Camera::size, limits::lengths},
                      Field{"aperture", &Camera::aperture, limits::sizes},
                      Field{"focus_distance", &Camera::focus_distance, limits::lengths},
                      Field{"near_plane", &Camera::near_plane, limits::sizes},
                      Field{"far_plane", &Camera::far_plane, limits::lengths},
                      Field{"image_width", &Camera::image_width, Range{0, limits::image_side}},
                      Field{"image_height", &Camera::image_height, Range{0, limits::image_side}}};
  }

  std::optional<FieldProblem> find_conflict() const;

  bool is_automatic() const { return !position || !look_at; }
  Camera at(Moment moment) const { return motion ? motion->at(moment, *this) : *this; }

  bool operator==(const Camera&) const = default;
};

/// For a change of camera: gives the image the new camera's size, if that has one, unless the image had been given
/// another size than the previous camera's.
void follow_image_size(const Camera& previous, const Camera& chosen, RenderSettings& settings);

/// One of the views that a scene offers.
struct NamedCamera {
  std::string name;
  Camera camera;

  bool operator==(const NamedCamera&) const = default;
};

/// Where a camera stands and what it sees: the image's corners lie along forward + shift ± right ± up. An orthographic
/// one looks along `forward` from a rectangle with the corners position + shift ± right ± up.
struct View {
  DVec3 position, forward, right, up;
  DVec3 shift{0};
  bool is_orthographic = false;
};

/// Whether the subject must fit from the camera's side alone, or also once the camera has circled it.
enum class Framing : uint8_t { one_side, all_round };

/// The camera with whatever it leaves open filled in so that it shows all of `subject`. Aspect is width over height.
Camera framed(Camera camera, const Bounds& subject, double aspect, Framing framing = Framing::one_side);

/// For a camera that is not automatic.
View view_of(const Camera& camera, double aspect);

}  // namespace twinray
