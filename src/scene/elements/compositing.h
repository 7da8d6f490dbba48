#pragma once
// What a scene says of how its picture is put together.

#include <algorithm>
#include <string>

#include "scene/common/limits.h"
#include "scene/elements/texture.h"

namespace twinray {

/// Projects the environment onto a ground and a dome, so that objects seem to stand in it.
struct GroundProjection {
  float height = 1.6f;  ///< That of the camera which took the environment map, above the ground.
  float radius = 30;
  Vec3 center{0};  ///< The point of the ground below that camera.

  static constexpr auto fields() {
    return std::tuple{Field{"height", &GroundProjection::height, limits::lengths},
                      Field{"radius", &GroundProjection::radius, limits::lengths},
                      Field{"center", &GroundProjection::center, limits::positions}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (radius <= height) return FieldProblem{"radius", "must be greater than the height"};
    return std::nullopt;
  }

  bool operator==(const GroundProjection&) const = default;
};

/// What the camera sees in place of the environment, which still gives the light.
struct Background {
  std::optional<Rgb> color;  ///< The background itself, or a factor on the image or the environment.
  SharedImage image;         ///< A photograph, which covers the frame.
  float blur = 0;            ///< The standard deviation of the environment's blur, as a fraction of 30 degrees.
  std::optional<GroundProjection> ground;

  static constexpr auto fields() {
    return std::tuple{Field{"color", &Background::color, Range{0, 1e9}, Quantity::color},
                      Field{"image", &Background::image}, Field{"blur", &Background::blur, unit_interval},
                      Field{"ground", &Background::ground}};
  }

  bool shows_environment() const { return blur > 0 || ground; }
  bool is_picture() const { return image || (color && !shows_environment()); }

  std::optional<FieldProblem> find_conflict() const {
    if (image && shows_environment())
      return FieldProblem{"image", R"(cannot be combined with "blur" or "ground", which show the environment)"};
    return std::nullopt;
  }

  bool operator==(const Background&) const = default;
};

/// The light groups that every scene has: that of the environment, and that of the lights which name none. The name
/// after them is that of the background's part of the light_groups pass.
inline constexpr std::array<std::string_view, 2> standard_light_groups{"environment", "other"};
inline constexpr std::string_view background_light_group = "background";

/// A node's part in the picture. What it leaves open, it inherits.
struct NodeRoles {
  std::optional<bool> camera_visible, casts_shadows, shadow_catcher, holdout;
  std::string light_group;

  static constexpr auto fields() {
    return std::tuple{Field{"camera_visible", &NodeRoles::camera_visible},
                      Field{"casts_shadows", &NodeRoles::casts_shadows},
                      Field{"shadow_catcher", &NodeRoles::shadow_catcher}, Field{"holdout", &NodeRoles::holdout},
                      Field{"light_group", &NodeRoles::light_group}};
  }

  std::optional<FieldProblem> find_conflict() const {
    // The name becomes a part of the names of an EXR's channels.
    const auto is_unfit = [](unsigned char letter) { return letter < ' ' || letter == '.'; };
    if (light_group.size() > 200 || std::ranges::any_of(light_group, is_unfit))
      return FieldProblem{"light_group", "must have at most 200 bytes, and no dot or control character"};
    if (light_group == background_light_group)
      return FieldProblem{"light_group", "must not be \"background\", which is taken"};
    return std::nullopt;
  }

  bool operator==(const NodeRoles&) const = default;
};

/// The roles that a placed node has, with those that it inherits.
struct Roles {
  bool is_camera_visible = true;
  bool casts_shadows = true;
  bool is_shadow_catcher = false;
  bool is_holdout = false;
  const std::string* light_group = nullptr;  ///< It points into a node.

  Roles with(const NodeRoles& own) const {
    return {own.camera_visible.value_or(is_camera_visible), own.casts_shadows.value_or(casts_shadows),
            own.shadow_catcher.value_or(is_shadow_catcher), own.holdout.value_or(is_holdout),
            own.light_group.empty() ? light_group : &own.light_group};
  }

  bool shows_background() const { return is_shadow_catcher || is_holdout; }
};

}  // namespace twinray
