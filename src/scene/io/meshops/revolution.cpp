#include "scene/io/meshops/revolution.h"

#include <array>
#include <span>

#include "base/math/portable.h"

namespace twinray::io {
namespace {

/// With this many steps, the faces stray from the true shape by 0.03% of its radius.
constexpr uint32_t steps_around = 128;

/// A point of a profile and its normal. In both, x is away from the axis and y is along it.
struct ProfilePoint {
  Vec2 position, normal;
};

PolygonMesh revolve(std::span<const ProfilePoint> profile, float degrees) {
  PolygonMesh mesh;
  const auto rows = static_cast<uint32_t>(profile.size());
  for (uint32_t step = 0; step <= steps_around; ++step) {
    const auto [sine, cosine] = portable::sin_cos_degrees(double{clamp(degrees, 0.0f, 360.0f)} * step / steps_around);
    const Vec2 outwards(cosine, sine);
    for (uint32_t row = 0; row < rows; ++row) {
      mesh.positions.emplace_back(outwards * profile[row].position.x, profile[row].position.y);
      mesh.normals.emplace_back(outwards * profile[row].normal.x, profile[row].normal.y);
      mesh.uvs.push_back(Vec2(step, row) / Vec2(steps_around, rows - 1));
    }
  }
  for (uint32_t first = 0; first < steps_around * rows; ++first) {
    if (first % rows == rows - 1) continue;
    for (const uint32_t corner : {first, first + rows, first + rows + 1, first + 1}) mesh.add_corner(corner);
    mesh.face_sizes.push_back(4);
  }
  return mesh;
}

}  // namespace

PolygonMesh tube(float radius, float bottom, float top, float degrees) {
  return revolve(std::array{ProfilePoint{{radius, bottom}, {1, 0}}, ProfilePoint{{radius, top}, {1, 0}}}, degrees);
}

PolygonMesh zone_of_sphere(float radius, float bottom, float top, float degrees) {
  const auto turns_from_pole = [&](float height) {
    return portable::acos(clamp(height / radius, -1.0f, 1.0f)) / (2 * pi);
  };
  std::array<ProfilePoint, steps_around / 2 + 1> profile{};
  for (float row = 0; ProfilePoint& point : profile) {
    const float fraction = row++ / static_cast<float>(profile.size() - 1);
    const auto [sine, cosine] =
        portable::sin_cos_turns(turns_from_pole(bottom) * (1 - fraction) + turns_from_pole(top) * fraction);
    point = {Vec2(sine, cosine) * radius, {sine, cosine}};
  }
  return revolve(profile, degrees);
}

PolygonMesh ring(float radius, float inner_radius, float height, float degrees) {
  // With a single radial step, the UVs of each wedge's two triangles would disagree.
  std::array<ProfilePoint, 9> profile{};
  for (float row = 0; ProfilePoint& point : profile) {
    point = {{radius + (inner_radius - radius) * row++ / static_cast<float>(profile.size() - 1), height}, {0, 1}};
  }
  return revolve(profile, degrees);
}

}  // namespace twinray::io
