#include "scene/elements/shape.h"
#include "base/overloaded.h"

#include <map>
#include <mutex>

namespace twinray {
namespace {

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

SharedMesh tessellation_of(const AnalyticShape& shape) {
  static std::mutex mutex;
  static std::map<std::string_view, SharedMesh> meshes;
  const std::scoped_lock lock(mutex);
  SharedMesh& mesh = meshes[shape.type];
  if (!mesh) mesh = std::make_shared<const Mesh>(revolve_profile(shape));
  return mesh;
}

}  // namespace twinray
