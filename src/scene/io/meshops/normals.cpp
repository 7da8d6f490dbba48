#include "scene/io/meshops/normals.h"

#include <glm/geometric.hpp>

#include <span>
#include <unordered_map>

#include "base/math/portable.h"

namespace twinray::io {
namespace {

/// Returns the unit normal at a corner, times the angle there.
Vec3 weighted_normal(DVec3 previous, DVec3 corner, DVec3 next) {
  const DVec3 normal = glm::cross(next - corner, previous - corner);
  const double length = glm::length(normal);
  if (!(length > 0 && is_finite(length))) return Vec3(0);
  return normal * (portable::atan2(length, glm::dot(next - corner, previous - corner)) / length);
}

void normalize_all(std::span<Vec3> normals) {
  for (Vec3& normal : normals) {
    if (length_squared(normal) > 0) normal = normalize(normal);
  }
}

}  // namespace

std::vector<Vec3> smooth_normals(const MeshData& mesh) {
  std::vector<Vec3> normals(mesh.positions.size(), Vec3(0));
  for (const UVec3 corners : mesh.indices) {
    const auto position = [&](int corner) { return mesh.positions[corners[corner % 3]]; };
    for (int i = 0; i < 3; ++i) normals[corners[i]] += weighted_normal(position(i + 2), position(i), position(i + 1));
  }
  normalize_all(normals);
  return normals;
}

void smooth_within_groups(PolygonMesh& mesh) {
  const size_t given = mesh.normals.size();
  std::unordered_map<uint64_t, uint32_t> by_group_and_position;
  std::span<PolygonMesh::Corner> remaining = mesh.corners;
  for (size_t index = 0; index < mesh.smoothing_groups.size(); ++index) {
    const std::span face = remaining.first(mesh.face_sizes[index]);
    remaining = remaining.subspan(face.size());
    const uint64_t group = mesh.smoothing_groups[index];
    if (group == 0) continue;

    const auto position = [&](size_t corner) { return mesh.positions[face[corner % face.size()].position]; };
    DVec3 front(0);
    for (size_t i = 2; i < face.size(); ++i) {
      front += glm::cross(DVec3(position(i - 1) - position(0)), DVec3(position(i) - position(0)));
    }
    for (size_t i = 0; i < face.size(); ++i) {
      if (face[i].normal != PolygonMesh::none) continue;
      const auto next = static_cast<uint32_t>(mesh.normals.size());
      face[i].normal = by_group_and_position.try_emplace(group << 32 | face[i].position, next).first->second;
      if (face[i].normal == next) mesh.normals.emplace_back(0);
      const Vec3 normal = weighted_normal(position(i + face.size() - 1), position(i), position(i + 1));
      // The normal of a concave corner points backwards.
      mesh.normals[face[i].normal] += glm::dot(DVec3(normal), front) < 0 ? -normal : normal;
    }
  }
  normalize_all(std::span(mesh.normals).subspan(given));
}

}  // namespace twinray::io
