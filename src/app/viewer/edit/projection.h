#pragma once

#include <glm/geometric.hpp>

#include "scene/elements/camera.h"

namespace twinray::viewer {

/// In the window's pixels, from its top left.
struct Rectangle {
  Vec2 corner{0};
  Vec2 size{0};

  Vec2 far_corner() const { return corner + size; }
  Vec2 center() const { return corner + size / 2.0f; }
  bool is_empty() const { return size.x < 1 || size.y < 1; }

  /// From (0, 0) at the top left to (1, 1).
  Vec2 fraction_at(Vec2 point) const { return (point - corner) / size; }

  bool contains(Vec2 point) const {
    return point.x >= corner.x && point.y >= corner.y && point.x < far_corner().x && point.y < far_corner().y;
  }

  /// The largest rectangle of that shape in the middle of this one, on whole pixels.
  Rectangle fitting(Vec2 shape) const {
    const Vec2 fitted = shape * min(size.x / shape.x, size.y / shape.y);
    const Vec2 whole(max(rint(fitted.x), 1.0f), max(rint(fitted.y), 1.0f));
    return {corner + Vec2(floor((size.x - whole.x) / 2), floor((size.y - whole.y) / 2)), whole};
  }
};

/// Maps between the world and a picture of it in the window.
struct ScreenProjection {
  View view;
  Rectangle picture;

  double depth_of(DVec3 point) const { return glm::dot(point - view.position, view.forward); }

  /// How many times larger than `view.right` and `view.up` the picture is there.
  double spread_at(DVec3 point) const { return view.is_orthographic ? 1 : depth_of(point); }

  /// The way in which the camera looks at a point.
  DVec3 sight_to(DVec3 point) const {
    return view.is_orthographic ? view.forward : glm::normalize(point - view.position);
  }

  /// Absent unless the point is ahead of the camera.
  std::optional<Vec2> to_window(DVec3 point) const {
    if (!(depth_of(point) > 0)) return std::nullopt;
    const DVec3 direction = (point - view.position) / spread_at(point) - view.shift;
    const Vec2 from_center(glm::dot(direction, view.right) / glm::dot(view.right, view.right),
                           -glm::dot(direction, view.up) / glm::dot(view.up, view.up));
    return picture.center() + from_center * picture.size / 2.0f;
  }

  /// The camera's ray through a point of the window. Its direction is a unit vector.
  std::pair<DVec3, DVec3> ray_at(Vec2 point) const {
    const Vec2 from_center = picture.fraction_at(point) * 2.0f - 1.0f;
    const DVec3 aside = view.shift + view.right * double{from_center.x} - view.up * double{from_center.y};
    if (view.is_orthographic) return {view.position + aside, view.forward};
    return {view.position, glm::normalize(view.forward + aside)};
  }

  /// The length in the world that one pixel covers there.
  double pixel_size_at(DVec3 point) const { return 2 * spread_at(point) * glm::length(view.up) / picture.size.y; }
};

}  // namespace twinray::viewer
