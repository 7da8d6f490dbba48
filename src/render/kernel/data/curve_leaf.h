#pragma once

#include "render/kernel/data/scene_view.h"

namespace twinray::kernel {

// Curves. A strand is the union of the spheres along a curve of centres and radii. It is cut into short pieces, which
// are the leaves of a BLAS. A ray hits a piece only where it enters it, so a strand has no inside.

/// A sphere of a strand, as a centre and a radius, and their derivatives along the curve.
struct CurvePoint {
  Vec4 sphere, slope;
};

/// One segment of a uniform cubic B-spline.
struct SplineSegment {
  Vec4 a, b, c, d;

  TWINRAY_HD CurvePoint at(float along) const {
    const float rest = 1 - along;
    const Vec4 first = b - a;
    const Vec4 second = c - b;
    const Vec4 third = d - c;
    return {b - first * (square(rest) * rest * (1.0f / 6)) +
                second * ((1 + along * (3 + along * (3 - 2 * along))) * (1.0f / 6)) +
                third * (square(along) * along * (1.0f / 6)),
            first * (square(rest) / 2) + second * (0.5f + along * rest) + third * (square(along) / 2)};
  }
};

/// A piece of a strand, which is stored in the place of a LeafTriangle. Its face in SceneView::faces has the two
/// vertices between which its attributes are interpolated, and then the first control point of its segment.
struct CurveLeaf {
  /// They stand in place of LeafTriangle::seams().
  enum Basis : uint32_t { linear = 16, bspline = 32, uncapped_bspline = 64 };

  Vec3 from;
  float reach;  ///< No point of the piece is farther than this from the line segment between `from` and `to`.
  Vec3 to;
  uint32_t primitive;
  float start, end;  ///< The piece's range within its segment.
  float taper;       ///< For a linear piece, the radius at `to` minus that at `from`. The larger of them is `reach`.
  Basis basis;

  TWINRAY_HD static bool is(const LeafTriangle& leaf) { return leaf.seams() >= linear; }

  TWINRAY_HD Bounds bounds() const { return Bounds{min(from, to), max(from, to)}.padded(reach); }

  /// Where a ray enters the piece: at the distance `t`, on the sphere that lies `along` the segment.
  struct Entry {
    float t = infinity;
    float along = 0;
    Vec4 sphere{0};
  };

  /// Rejects most of the rays that miss, without reading the control points.
  TWINRAY_HD bool may_be_hit(const PreparedRay& ray) const {
    const Vec3 offset = with_axis_last(from - ray.origin, ray.main_axis);
    const Vec3 normal = cross({ray.shear, 1}, with_axis_last(to - from, ray.main_axis));
    const float margin = fma(sum(abs(offset)), 8 * unit_roundoff, reach);
    return square(dot(offset, normal)) <= square(margin) * length_squared(normal);
  }

  /// Finds the sphere that a ray enters first. For a cone that has a closed form. On a spline it is applied to the
  /// tangent cone at the last estimate, in the manner of Reshetov and Luebke's "Phantom Ray-Hair Intersector" (2018).
  TWINRAY_HD Entry enter(const SceneView& scene, const Object& object, const PreparedRay& ray) const {
    const float speed = length({ray.shear, 1});
    const Vec3 heading =
        Vec3(ray.shear, 1) * ((with_axis_last(ray.inverse_direction, ray.main_axis).z < 0 ? -1 : 1) / speed);
    const SplineSegment spline = basis != linear ? segment(scene, object) : SplineSegment{};
    Entry best{.along = start};

    // Tries one sphere, and returns where along the tangent cone the ray enters.
    const auto probe = [&](float along) {
      const auto [sphere, slope] = basis != linear ? spline.at(along) : on_cone(along);
      const Vec3 center = with_axis_last(Vec3(sphere) - ray.origin, ray.main_axis);
      const Vec3 aside = across(center, heading);
      const float c = square(sphere.w) - length_squared(aside);
      const float depth = c >= 0 ? dot(center, heading) - sqrt(c) : infinity;
      if (depth < best.t || best.sphere.w == 0) best = {depth, along, sphere};

      const Vec3 tangent = with_axis_last(Vec3(slope), ray.main_axis);
      const Vec3 drift = across(tangent, heading);
      const float climb = dot(tangent, heading);
      const float a = length_squared(drift) - square(slope.w);
      const float b = sphere.w * slope.w - dot(aside, drift);
      const float root = climb * safe_sqrt(fma(a, c, square(b)) / (a + square(climb)));
      const float step =
          b * root > 0 ? (square(b) - square(climb) * c) / ((a + square(climb)) * (b + root)) : (b - root) / a;
      return clamp(along + step, start, end);
    };
    // The ends come first, and then the iteration from the middle.
    float along = (start + end) / 2;
    for (uint32_t round = 0; round < (basis != linear ? 8 : 4); ++round) {
      const float next = probe(round < 2 ? (round == 0 ? start : end) : along);
      if (round < 2) continue;
      if (next == start || next == end ? round > 2 || basis == linear : next == along) break;
      along = next;
    }
    if (basis == uncapped_bspline && is_on_cap(best, spline, ray, heading)) best.t = infinity;
    best.t *= abs(with_axis_last(ray.inverse_direction, ray.main_axis).z) / speed;
    return best;
  }

  TWINRAY_HD CurvePoint at(const SceneView& scene, const Object& object, float along) const {
    return basis != linear ? segment(scene, object).at(along) : on_cone(along);
  }

 private:
  /// Whether the spheres beyond the piece would cover an entry, which is then not on the tube's side. The pieces
  /// overlap a little, so that there is no gap.
  TWINRAY_HD bool is_on_cap(const Entry& entry, const SplineSegment& spline, const PreparedRay& ray,
                            Vec3 heading) const {
    if ((entry.along != start && entry.along != end) || !(entry.t < infinity)) return false;
    // The slope is taken just inside the piece, as it is 0 at a repeated control point.
    const Vec4 slope = spline.at(interpolate(entry.along, (start + end) / 2, 0x1p-10f)).slope;
    const Vec3 tangent = with_axis_last(Vec3(slope), ray.main_axis);
    const Vec3 outwards = heading * entry.t - with_axis_last(Vec3(entry.sphere) - ray.origin, ray.main_axis);
    const float ahead = dot(outwards, tangent) + entry.sphere.w * slope.w;
    return (entry.along == end ? ahead : -ahead) > 0.05f * entry.sphere.w * length(tangent);
  }

  TWINRAY_HD SplineSegment segment(const SceneView& scene, const Object& object) const {
    const uint32_t first = object.first_vertex_key + scene.faces[object.first_face + primitive].z;
    return {scene.curve_points[first], scene.curve_points[first + 1], scene.curve_points[first + 2],
            scene.curve_points[first + 3]};
  }

  TWINRAY_HD CurvePoint on_cone(float along) const {
    const Vec4 slope = Vec4(to - from, taper) * (1 / (end - start));
    return {Vec4(from, reach - max(taper, 0.0f)) + slope * (along - start), slope};
  }
};
static_assert(sizeof(CurveLeaf) == sizeof(LeafTriangle));

/// Intersects a leaf that is a curve. Like a triangle's, its hit is clamped to its own AABB, and so is the same in
/// every BVH.
TWINRAY_HD LeafTriangle::Intersection intersect_curve(const SceneView& scene, const LeafTriangle& stored,
                                                      uint32_t instance, const PreparedRay& ray) {
  const auto leaf = bit_cast<CurveLeaf>(stored);
  const RayInterval interval = RayInterval::inside(leaf.bounds(), ray);
  if (!leaf.may_be_hit(ray) || !interval.exists()) return {};
  const CurveLeaf::Entry entry = leaf.enter(scene, scene.objects[scene.instances[instance].object], ray);
  if (!(entry.t > 0 && entry.t < infinity)) return {};
  return {interval.confine(entry.t), {{1 - entry.along, entry.along, 0}}};
}

}  // namespace twinray::kernel
