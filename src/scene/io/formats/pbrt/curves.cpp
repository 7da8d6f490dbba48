#include "scene/io/formats/pbrt/curves.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "scene/common/limits.h"

namespace twinray::io::pbrt {
namespace {

using Cubic = std::array<Vec3, 4>;

/// Returns the segment of a curve that starts at these control points, as a cubic Bézier curve.
Cubic segment_at(std::span<const Vec3> p, uint32_t degree, bool is_bspline) {
  if (degree == 2) {
    const Vec3 start = is_bspline ? (p[0] + p[1]) / 2.0f : p[0];
    const Vec3 end = is_bspline ? (p[1] + p[2]) / 2.0f : p[2];
    return {start, (start + p[1] * 2.0f) / 3.0f, (p[1] * 2.0f + end) / 3.0f, end};
  }
  if (!is_bspline) return {p[0], p[1], p[2], p[3]};
  return {(p[0] + p[1] * 4.0f + p[2]) / 6.0f, (p[1] * 2.0f + p[2]) / 3.0f, (p[1] + p[2] * 2.0f) / 3.0f,
          (p[1] + p[2] * 4.0f + p[3]) / 6.0f};
}

Vec3 point_on(Cubic points, float t) {
  for (size_t count = 3; count > 0; --count) {
    for (size_t index = 0; index < count; ++index) points[index] = interpolate(points[index], points[index + 1], t);
  }
  return points[0];
}

uint32_t pieces_for(const Cubic& p, float width) {
  const float bend = max(length(p[0] - p[1] * 2.0f + p[2]), length(p[1] - p[2] * 2.0f + p[3]));
  const float wanted = std::ceil(sqrt(0.75f * bend / (0.1f * width)));
  return wanted > 1 ? static_cast<uint32_t>(min(wanted, 16.0f)) : 1;
}

}  // namespace

void add_curve(const Statement& shape, const Document& document, MeshData& curves) {
  const Parameter& given = shape.require("P");
  const std::vector<Vec3> points = given.vectors<3>();
  const uint32_t degree = shape.integer_or("degree", 3, {2, 3});
  const bool is_bspline = shape.string_or("basis", "bezier") == "bspline";
  const uint32_t stride = is_bspline ? 1 : degree;
  if (points.size() <= degree || (points.size() - degree - 1) % stride != 0)
    given.fail(fmt::format("must have {} points, and {} more for each further segment", degree + 1, stride));
  if (shape.string_or("type", "flat") == "ribbon") document.warn(shape.location, "ribbons are drawn as round strands");
  shape.accept({"N", "splitdepth"});
  const float width = shape.number_or("width", 1);
  const Vec2 widths(shape.number_or("width0", width), shape.number_or("width1", width));

  const size_t segments = (points.size() - degree - 1) / stride + 1;
  const size_t first = curves.positions.size();
  for (size_t segment = 0; segment < segments; ++segment) {
    const Cubic cubic = segment_at(std::span(points).subspan(segment * stride), degree, is_bspline);
    const uint32_t pieces = pieces_for(cubic, max(widths.x, widths.y));
    for (uint32_t step = segment == 0 ? 0 : 1; step <= pieces; ++step) {
      const float t = static_cast<float>(step) / static_cast<float>(pieces);
      curves.positions.push_back(point_on(cubic, t));
      curves.strands.radii.push_back(
          interpolate(widths.x, widths.y, (static_cast<float>(segment) + t) / static_cast<float>(segments)) / 2);
    }
    if (curves.positions.size() > limits::curve_points)
      shape.location.fail(fmt::format("the curves are over the limit of {} points", limits::curve_points));
  }
  curves.strands.counts.push_back(static_cast<uint32_t>(curves.positions.size() - first));
}

}  // namespace twinray::io::pbrt
