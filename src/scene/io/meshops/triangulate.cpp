#include "scene/io/meshops/triangulate.h"

#include <glm/geometric.hpp>

#include <algorithm>

#include "scene/io/meshops/sweep_triangulation.h"

namespace twinray::io {
namespace {

using Point = glm::dvec2;

/// Returns twice the signed area of the triangle, which is positive for a turn to the left.
double turn(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// A polygon projected along the axis nearest to its normal, and seen from the side on which it runs counter-clockwise.
class ProjectedPolygon {
 public:
  ProjectedPolygon(std::span<const Vec3> corners, Vec3 normal) : corners_(corners) {
    const Vec3 size = abs(normal);
    const int axis = size.x > max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    across_ = (axis + 1) % 3;
    up_ = (axis + 2) % 3;
    if (normal[axis] < 0) std::swap(across_, up_);
  }

  uint32_t size() const { return static_cast<uint32_t>(corners_.size()); }
  Point operator[](uint32_t index) const { return {corners_[index][across_], corners_[index][up_]}; }

  bool is_convex() const {
    for (uint32_t i = 0; i < size(); ++i) {
      if (turn((*this)[i], (*this)[(i + 1) % size()], (*this)[(i + 2) % size()]) <= 0) return false;
    }
    return true;
  }

 private:
  std::span<const Vec3> corners_;
  int across_, up_;
};

/// Triangulates by cutting off, one by one, the corners whose triangle holds no other part of the outline (Meisters,
/// "Polygons Have Ears").
class EarClipper {
 public:
  explicit EarClipper(const ProjectedPolygon& polygon) : points_(polygon), links_(polygon.size()) {
    const uint32_t size = polygon.size();
    for (uint32_t i = 0; i < size; ++i) links_[i] = {.previous = (i + size - 1) % size, .next = (i + 1) % size};
    for (uint32_t i = 0; i < size; ++i) {
      if (turn_at(i) <= 0) reflex_corners_.push_back(i);
    }
    std::ranges::sort(reflex_corners_, {}, [&](uint32_t reflex) { return points_[reflex].x; });
  }

  void clip_all(std::vector<UVec3>& triangles) {
    // An outline that doubles back or crosses itself runs out of ears. Each lap that finds none relaxes the test.
    uint32_t corner = 1;
    uint32_t misses = 0;
    for (uint32_t left = points_.size(); left > 2;) {
      const auto [previous, next, is_clipped] = links_[corner];
      const bool gives_up = misses >= 2 * left || test_count_ > max_test_count();
      if (left == 3 || gives_up || is_ear(corner) || (misses >= left && turn_at(corner) == 0)) {
        triangles.emplace_back(previous, corner, next);
        links_[previous].next = next;
        links_[next].previous = previous;
        links_[corner].is_clipped = true;
        --left;
        if (!gives_up) misses = 0;
        corner = links_[next].next;  // Skipping a corner keeps the triangles small.
      } else {
        ++misses;
        corner = next;
      }
    }
  }

 private:
  /// The limit on the corners that are tested. Only a huge self-intersecting outline reaches it, and such an outline
  /// has no correct triangulation.
  uint64_t max_test_count() const { return (uint64_t{1} << 26) + 256 * uint64_t{points_.size()}; }

  struct Link {
    uint32_t previous = 0;
    uint32_t next = 0;
    bool is_clipped = false;
  };

  double turn_at(uint32_t corner) const {
    return turn(points_[links_[corner].previous], points_[corner], points_[links_[corner].next]);
  }

  bool is_ear(uint32_t corner) {
    ++test_count_;
    const Point a = points_[links_[corner].previous];
    const Point b = points_[corner];
    const Point c = points_[links_[corner].next];
    if (turn(a, b, c) <= 0) return false;

    const auto x_of = [&](uint32_t reflex) { return points_[reflex].x; };
    const auto first = std::ranges::lower_bound(reflex_corners_, std::min({a.x, b.x, c.x}), {}, x_of);
    const auto last = std::ranges::upper_bound(reflex_corners_, std::max({a.x, b.x, c.x}), {}, x_of);
    return std::none_of(first, last, [&](uint32_t reflex) {
      ++test_count_;
      // An outline that reaches a hole over a bridge passes through the bridge's ends twice.
      const Point p = points_[reflex];
      if (links_[reflex].is_clipped || p == a || p == b || p == c) return false;
      return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
    });
  }

  const ProjectedPolygon& points_;
  std::vector<Link> links_;
  uint64_t test_count_ = 0;
  /// The corners that are not convex, sorted by x. Only they can lie inside an ear.
  std::vector<uint32_t> reflex_corners_;
};

}  // namespace

Vec3 polygon_normal(std::span<const Vec3> corners) {
  const DVec3 origin = corners.front();
  DVec3 sum(0);
  for (size_t i = 2; i < corners.size(); ++i) {
    sum += glm::cross(DVec3(corners[i - 1]) - origin, DVec3(corners[i]) - origin);
  }
  const double length = glm::length(sum);
  return length > 0 && is_finite(length) ? Vec3(sum / length) : Vec3(0);
}

void triangulate(std::span<const Vec3> corners, std::vector<UVec3>& triangles) {
  if (corners.size() > 3) {
    const Vec3 normal = polygon_normal(corners);
    if (const ProjectedPolygon polygon(corners, normal); !is_zero(normal) && !polygon.is_convex()) {
      // Clipping ears gives rounder triangles and forgives a faulty outline, but takes quadratic time.
      constexpr uint32_t max_corners_for_ear_clipping = 1024;
      std::vector<Point> points(polygon.size() > max_corners_for_ear_clipping ? polygon.size() : 0);
      for (uint32_t index = 0; index < points.size(); ++index) points[index] = polygon[index];
      if (points.empty() || !triangulate_by_sweep(points, triangles)) EarClipper(polygon).clip_all(triangles);
      return;
    }
  }
  for (uint32_t i = 2; i < corners.size(); ++i) triangles.emplace_back(0, i - 1, i);
}

}  // namespace twinray::io
