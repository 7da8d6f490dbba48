#include "render/flatten/geometry/curve_pieces.h"

#include <cmath>

namespace twinray {
namespace {

Vec4 sphere_at(const MeshData& mesh, uint32_t point) { return {mesh.positions[point], mesh.strands.radii[point]}; }

kernel::SplineSegment segment_at(const MeshData& mesh, uint32_t first) {
  return {sphere_at(mesh, first), sphere_at(mesh, first + 1), sphere_at(mesh, first + 2), sphere_at(mesh, first + 3)};
}

uint8_t count_pieces(const MeshData& mesh, uint32_t first) {
  Vec4 from = sphere_at(mesh, first);
  Vec4 to = sphere_at(mesh, first + 1);
  float for_bending = 1;
  if (mesh.strands.basis != CurveBasis::linear) {
    const kernel::SplineSegment segment = segment_at(mesh, first);
    from = segment.at(0).sphere;
    to = segment.at(1).sphere;
    const auto change = [](Vec4 a, Vec4 b, Vec4 c) {
      return length(Vec3(a - 2.0f * b + c)) + abs(a.w - 2 * b.w + c.w);
    };
    const float turn =
        max(change(segment.a, segment.b, segment.c), change(segment.b, segment.c, segment.d)) / length(Vec3(to - from));
    for_bending = clamp(turn / 0.2f, 1.0f, 8.0f);
  }
  const Vec3 extent = abs(Vec3(to - from));
  const float off_axis = sum(extent) - max_component(extent);
  return static_cast<uint8_t>(std::ceil(max(for_bending, clamp(off_axis / (16 * max(from.w, to.w)), 1.0f, 4.0f))));
}

}  // namespace

std::vector<CurvePiece> pieces_of(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  const uint32_t span = data.strands.basis == CurveBasis::linear ? 1 : 3;
  std::vector<CurvePiece> pieces;
  uint32_t first = 0;
  for (const uint32_t points : data.strands.counts) {
    if (points == 1) pieces.push_back({first, 0, 0});
    for (uint32_t point = first; point + span < first + points; ++point) {
      const uint8_t count = count_pieces(data, point);
      for (uint8_t index = 0; index < count; ++index) pieces.push_back({point, index, count});
    }
    first += points;
  }
  return pieces;
}

UVec3 face_of(const Mesh& mesh, CurvePiece piece) {
  const uint32_t from = piece.first_point + (mesh.data().strands.basis == CurveBasis::linear ? 0 : 1);
  return {from, piece.count == 0 ? from : from + 1, piece.first_point};
}

kernel::CurveLeaf leaf_of(const Mesh& mesh, CurvePiece piece, uint32_t primitive) {
  const MeshData& data = mesh.data();
  const auto count = static_cast<float>(max<uint8_t>(piece.count, 1));
  const float start = static_cast<float>(piece.index) / count;
  const float end = static_cast<float>(piece.index + 1) / count;
  if (data.strands.basis == CurveBasis::linear) {
    const UVec3 ends = face_of(mesh, piece);
    const Vec4 from = interpolate(sphere_at(data, ends.x), sphere_at(data, ends.y), start);
    const Vec4 to = interpolate(sphere_at(data, ends.x), sphere_at(data, ends.y), end);
    return {Vec3(from), max(from.w, to.w), Vec3(to), primitive, start, end, to.w - from.w, kernel::CurveLeaf::linear};
  }

  // The piece lies within the convex hull of its Bézier control spheres.
  const kernel::SplineSegment segment = segment_at(data, piece.first_point);
  const auto [from, leaving] = segment.at(start);
  const auto [to, arriving] = segment.at(end);
  const Vec3 chord(to - from);
  float reach = max(from.w, to.w);
  for (const Vec4 inner : {from + leaving / (3 * count), to - arriving / (3 * count)}) {
    const Vec3 offset(inner - from);
    reach =
        max(reach, inner.w + length(offset - chord * clamp(dot(offset, chord) / length_squared(chord), 0.0f, 1.0f)));
  }
  const bool has_caps = data.strands.basis == CurveBasis::bspline;
  return {Vec3(from), reach, Vec3(to), primitive,
          start,      end,   0,        has_caps ? kernel::CurveLeaf::bspline : kernel::CurveLeaf::uncapped_bspline};
}

}  // namespace twinray
