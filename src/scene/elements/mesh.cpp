#include "scene/elements/mesh.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/hasher.h"
#include "scene/common/limits.h"

namespace twinray {
namespace {

void check_attribute(std::string_view name, size_t count, size_t positions) {
  if (count != 0 && count != positions) {
    throw InputError(fmt::format("the mesh has {} {} for {} positions", count, name, positions));
  }
}

/// Adds a square of side 1 whose front faces along cross(down, right).
void add_square(MeshData& mesh, Vec3 center, Vec3 right, Vec3 down) {
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  for (const Vec2 uv : {Vec2(0, 0), Vec2(0, 1), Vec2(1, 1), Vec2(1, 0)}) {
    mesh.positions.push_back(center + right * (uv.x - 0.5f) + down * (uv.y - 0.5f));
    mesh.uvs.push_back(uv);
  }
  mesh.indices.emplace_back(first, first + 1, first + 2);
  mesh.indices.emplace_back(first, first + 2, first + 3);
}

}  // namespace

Mesh::Mesh(MeshData data, std::filesystem::path path) : data_(std::move(data)), path_(std::move(path)) {
  const size_t vertices = data_.positions.size();
  if (data_.indices.size() > limits::triangles) {
    throw InputError(fmt::format("the mesh is over the limit of {} triangles", limits::triangles));
  }
  for_each_attribute(data_,
                     [&](const char* name, const auto& array) { check_attribute(name, array.size(), vertices); });

  for (uint32_t index = 0; index < triangle_count(); ++index) {
    const UVec3 corners = data_.indices[index];
    if (const uint32_t last = max(corners.x, max(corners.y, corners.z)); last >= vertices) {
      throw InputError(fmt::format("triangle {} names vertex {}, but the mesh has {} vertices", index, last, vertices));
    }
    if (const Triangle face = triangle(index); face.is_usable()) {
      bounds_.extend(face.bounds());
    } else {
      ++unusable_count_;
    }
  }
  geometry_hash_ = Hasher().add(data_.positions).add(data_.indices).number();
}

Mesh::Mesh(const Mesh& middle, std::vector<MeshKey> keys)
    : data_(middle.data_),
      keys_(std::move(keys)),
      unusable_count_(middle.unusable_count_),
      geometry_hash_(middle.geometry_hash_) {
  for (uint32_t index = 0; index < triangle_count(); ++index) bounds_.extend(swept_bounds(index));
}

Bounds Mesh::swept_bounds(uint32_t index) const {
  const UVec3 corners = data_.indices[index];
  Bounds swept;
  for (const MeshKey& key : keys_) {
    const Triangle face{key.positions[corners.x], key.positions[corners.y], key.positions[corners.z]};
    if (!is_finite(face.a) || !is_finite(face.b) || !is_finite(face.c)) return {};
    swept.extend(face.bounds());
  }
  return swept;
}

const SharedMesh& unit_quad() {
  static const SharedMesh quad = [] {
    MeshData mesh;
    add_square(mesh, Vec3(0), {1, 0, 0}, {0, 0, 1});
    return std::make_shared<const Mesh>(std::move(mesh));
  }();
  return quad;
}

const SharedMesh& unit_box() {
  static const SharedMesh box = [] {
    MeshData mesh;
    for (const Vec3 normal :
         {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 1, 0), Vec3(0, -1, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
      const Vec3 down = normal.y == 0 ? Vec3(0, -1, 0) : Vec3(0, 0, normal.y);
      add_square(mesh, normal * 0.5f, cross(normal, down), down);
    }
    return std::make_shared<const Mesh>(std::move(mesh));
  }();
  return box;
}

}  // namespace twinray
