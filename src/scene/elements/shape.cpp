#include "scene/elements/shape.h"
#include "base/overloaded.h"

#include <map>
#include <mutex>

namespace twinray {
namespace {

/// Each quad has its own corners, since the UVs have seams. A flat part is mapped as a disk is, and any other by its
/// longitude and the way along its profile.
MeshData revolve_with_uvs(const AnalyticShape& shape) {
  constexpr uint32_t rings = 48;
  constexpr uint32_t segments = 96;
  const bool has_flat_parts = shape.has_flat_faces();
  MeshData mesh;
  for (uint32_t quad = 0; quad < rings * segments; ++quad) {
    const glm::uvec2 cell(quad % segments, quad / segments);
    const auto profile_at = [&](uint32_t ring) { return shape.profile(static_cast<float>(ring) / rings); };
    const bool is_flat = has_flat_parts && abs(profile_at(cell.y).y - profile_at(cell.y + 1).y) < 1e-4f;
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (const glm::uvec2 corner : {cell, cell + glm::uvec2(0, 1), cell + 1U, cell + glm::uvec2(1, 0)}) {
      const Vec2 profile = profile_at(corner.y);
      const auto [sine, cosine] = portable::sin_cos_turns(static_cast<float>(corner.x % segments) / segments - 0.5f);
      const Vec3 point = mesh.positions.emplace_back(profile.x * sine, profile.y, profile.x * cosine);
      const float down = has_flat_parts ? (1 - point.y) / 2 : static_cast<float>(corner.y) / rings;
      mesh.uvs.push_back(is_flat ? Vec2(point.x, point.y < 0 ? -point.z : point.z) * 0.5f + 0.5f
                                 : Vec2(static_cast<float>(corner.x) / segments, down));
    }
    mesh.indices.insert(mesh.indices.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
    mesh.polygon_sizes.push_back(4);
  }
  return mesh;
}

template <MeshData (*make)(const AnalyticShape&)>
SharedMesh made_once(const AnalyticShape& shape) {
  static std::mutex mutex;
  static std::map<std::string_view, SharedMesh> meshes;
  const std::scoped_lock lock(mutex);
  SharedMesh& mesh = meshes[shape.type];
  if (!mesh) mesh = std::make_shared<const Mesh>(make(shape));
  return mesh;
}

MeshData revolve_profile(const AnalyticShape& shape) {
  constexpr uint32_t rings = 48;
  constexpr uint32_t segments = 96;
  MeshData mesh;
  for (uint32_t ring = 0; ring <= rings; ++ring) {
    const Vec2 profile = shape.profile(static_cast<float>(ring) / rings);
    for (uint32_t segment = 0; segment < segments; ++segment) {
      const auto [sine, cosine] = portable::sin_cos_turns(static_cast<float>(segment) / segments);
      mesh.positions.emplace_back(profile.x * cosine, profile.y, profile.x * sine);
      if (ring == rings) continue;
      const uint32_t here = ring * segments + segment;
      const uint32_t next = ring * segments + (segment + 1) % segments;
      mesh.indices.emplace_back(here, next, here + segments);
      mesh.indices.emplace_back(next, next + segments, here + segments);
    }
  }
  return mesh;
}

}  // namespace

DVec3 scale_of(const Shape& shape) {
  return std::visit(
      Overloaded{[](const SharedMesh& /*mesh*/) { return DVec3(1); }, [](const auto& kind) { return kind.scale(); }},
      shape);
}

SharedMesh tessellation_of(const AnalyticShape& shape) { return made_once<revolve_profile>(shape); }
SharedMesh mapped_tessellation_of(const AnalyticShape& shape) { return made_once<revolve_with_uvs>(shape); }

}  // namespace twinray
