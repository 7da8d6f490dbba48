#pragma once

#include <glm/geometric.hpp>

#include "scene/elements/camera.h"

namespace twinray::viewer {

/// A rectangle in window pixels, measured from the top left.
struct Rectangle {
  Vec2 corner{0};
  Vec2 size{0};

  Vec2 far_corner() const { return corner + size; }
  Vec2 center() const { return corner + size / 2.0f; }
  bool is_empty() const { return size.x < 1 || size.y < 1; }

  /// Returns a point's position in the rectangle, from (0, 0) at the top left to (1, 1).
  Vec2 fraction_at(Vec2 point) const { return (point - corner) / size; }

  bool contains(Vec2 point) const {
    return point.x >= corner.x && point.y >= corner.y && point.x < far_corner().x && point.y < far_corner().y;
  }

  /// Returns the largest rectangle with the aspect ratio of `shape` that is centred in this one, on whole pixels.
  Rectangle fitting(Vec2 shape) const {
    const Vec2 fitted = shape * min(size.x / shape.x, size.y / shape.y);
    const Vec2 whole(max(rint(fitted.x), 1.0f), max(rint(fitted.y), 1.0f));
    return {corner + Vec2(floor((size.x - whole.x) / 2), floor((size.y - whole.y) / 2)), whole};
  }
};

/// Maps between world space and the rectangle in which the window shows the image.
struct ScreenProjection {
  View view;
  Rectangle image_area;

  double depth_of(DVec3 point) const { return glm::dot(point - view.position, view.forward); }

  /// Returns the factor by which `view.right` and `view.up` grow at a point's depth.
  double scale_at(DVec3 point) const { return view.is_orthographic ? 1 : depth_of(point); }

  /// Returns the unit direction in which the camera sees a point.
  DVec3 direction_to(DVec3 point) const {
    return view.is_orthographic ? view.forward : glm::normalize(point - view.position);
  }

  /// Projects a point into the window. Returns nothing if it is behind the camera.
  std::optional<Vec2> to_window(DVec3 point) const {
    if (!(depth_of(point) > 0)) return std::nullopt;
    const DVec3 direction = (point - view.position) / scale_at(point) - view.shift;
    const Vec2 from_center(glm::dot(direction, view.right) / glm::dot(view.right, view.right),
                           -glm::dot(direction, view.up) / glm::dot(view.up, view.up));
    return image_area.center() + from_center * image_area.size / 2.0f;
  }

  /// Returns the origin and unit direction of the camera ray through a point of the window.
  std::pair<DVec3, DVec3> ray_at(Vec2 point) const {
    const Vec2 from_center = image_area.fraction_at(point) * 2.0f - 1.0f;
    const DVec3 aside = view.shift + view.right * double{from_center.x} - view.up * double{from_center.y};
    if (view.is_orthographic) return {view.position + aside, view.forward};
    return {view.position, glm::normalize(view.forward + aside)};
  }

  /// Returns the world-space length that one pixel covers at a point's depth.
  double pixel_size_at(DVec3 point) const { return 2 * scale_at(point) * glm::length(view.up) / image_area.size.y; }
};

}  // namespace twinray::viewer
