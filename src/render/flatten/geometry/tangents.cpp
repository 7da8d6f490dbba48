#include "render/flatten/geometry/tangents.h"

#include <array>

#include "base/math/portable.h"

namespace twinray {
namespace {

struct FaceTangent {
  Vec3 along_u{0};
  bool is_right_handed = true;
};

FaceTangent tangent_of(const Mesh& mesh, uint32_t index) {
  const MeshData& data = mesh.data();
  const Triangle triangle = mesh.triangle(index);
  if (!triangle.is_usable()) return {};
  const UVec3 corners = data.indices[index];
  const Vec2 to_b = data.uvs[corners.y] - data.uvs[corners.x];
  const Vec2 to_c = data.uvs[corners.z] - data.uvs[corners.x];
  const float uv_determinant = difference_of_products(to_b.x, to_c.y, to_b.y, to_c.x);
  const Vec3 along_u = ((triangle.b - triangle.a) * to_c.y - (triangle.c - triangle.a) * to_b.y) / uv_determinant;
  // V runs downwards, so where a texture is not mirrored the UVs wind the opposite way to the corners.
  const bool normals_agree = dot(triangle.area_normal(), data.normals[corners.x]) >= 0;
  return {normalize_or(along_u, Vec3(0)), (uv_determinant < 0) == normals_agree};
}

std::vector<Vec4> generate_tangents(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  std::vector<FaceTangent> faces(mesh.triangle_count());
  std::vector<std::array<Vec3, 2>> sums(data.positions.size(), {Vec3(0), Vec3(0)});
  for (uint32_t index = 0; index < mesh.triangle_count(); ++index) {
    const FaceTangent face = faces[index] = tangent_of(mesh, index);
    if (is_zero(face.along_u)) continue;
    const UVec3 corners = data.indices[index];
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t vertex = corners[corner];
      const Vec3 next = data.positions[corners[(corner + 1) % 3]] - data.positions[vertex];
      const Vec3 last = data.positions[corners[(corner + 2) % 3]] - data.positions[vertex];
      const float angle = portable::atan2(length(cross(next, last)), dot(next, last));
      const Vec3 projected = across(face.along_u, normalize_or(data.normals[vertex], Vec3(0)));
      sums[vertex][face.is_right_handed ? 1 : 0] += normalize_or(projected, Vec3(0)) * angle;
    }
  }

  std::vector<Vec4> tangents;
  tangents.reserve(faces.size() * 3);
  for (size_t index = 0; index < faces.size(); ++index) {
    const auto [along_u, is_right_handed] = faces[index];
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 total = sums[data.indices[index][corner]][is_right_handed ? 1 : 0];
      tangents.emplace_back(normalize_or(total, along_u), is_right_handed ? 1 : -1);
    }
  }
  return tangents;
}

}  // namespace

std::vector<Vec4> corner_tangents(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  if (data.tangents.empty()) return generate_tangents(mesh);
  std::vector<Vec4> tangents;
  tangents.reserve(data.indices.size() * 3);
  for (const UVec3 corners : data.indices) {
    for (int corner = 0; corner < 3; ++corner) {
      const Vec4 given = data.tangents[corners[corner]];
      tangents.emplace_back(normalize_or(Vec3(given), Vec3(0)), given.w < 0 ? -1 : 1);
    }
  }
  return tangents;
}

}  // namespace twinray
