#include "scene/elements/mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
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

void check_named_attribute(const NamedAttribute& attribute, const MeshData& mesh) {
  const auto is_fit = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
  };
  if (attribute.name.empty() || !std::ranges::all_of(attribute.name, is_fit))
    throw InputError(fmt::format("the name of the attribute \"{}\" may have only small letters, digits and underscores",
                                 attribute.name));
  const size_t items = attribute.is_per_face ? mesh.indices.size() : mesh.positions.size();
  if ((attribute.channels == 1 || attribute.channels == 3) && attribute.values.size() == items * attribute.channels &&
      items > 0)
    return;
  throw InputError(fmt::format("the attribute \"{}\" must have 1 or 3 numbers for each of {} {}", attribute.name, items,
                               attribute.is_per_face ? "triangles" : "positions"));
}

void check_polygons(const MeshData& mesh) {
  uint64_t triangles = 0;
  for (const uint32_t size : mesh.polygon_sizes) triangles += size >= 3 ? size - 2 : UINT32_MAX;
  if (!mesh.polygon_sizes.empty() && triangles != mesh.indices.size())
    throw InputError(fmt::format("the polygons do not make up the mesh's {} triangles", mesh.indices.size()));
  for (const auto [from, to, sharpness] : mesh.creases) {
    if (max(from, to) >= mesh.positions.size() || !(sharpness >= 0 && is_finite(sharpness)))
      throw InputError(
          fmt::format("the crease from {} to {} needs two of the mesh's {} vertices, and a sharpness of at least 0",
                      from, to, mesh.positions.size()));
  }
}

/// Checks a mesh of curves, and returns its AABB.
Bounds check_strands(const MeshData& mesh) {
  const auto& [basis, radii, counts] = mesh.strands;
  if (!mesh.indices.empty() || !mesh.normals.empty() || !mesh.tangents.empty())
    throw InputError("curves cannot have triangles, normals or tangents");
  if (mesh.positions.size() > limits::curve_points)
    throw InputError(fmt::format("the curves are over the limit of {} points", limits::curve_points));
  if (radii.size() != mesh.positions.size())
    throw InputError(fmt::format("the curves have {} radii for {} points", radii.size(), mesh.positions.size()));
  if (const uint64_t total = std::accumulate(counts.begin(), counts.end(), uint64_t{0}); total != radii.size())
    throw InputError(
        fmt::format("the counts of the curves add up to {}, but there are {} points", total, radii.size()));
  if (const uint32_t least = basis == CurveBasis::linear ? 1 : 4; std::ranges::min(counts) < least)
    throw InputError(fmt::format("a curve has {} points, but needs at least {}", std::ranges::min(counts), least));
  Bounds bounds;
  for (size_t index = 0; index < radii.size(); ++index) {
    const Vec3 point = mesh.positions[index];
    if (!is_in_range(point, limits::positions) || !limits::sizes.contains(radii[index]))
      throw InputError(fmt::format("point {} of the curves needs a finite position, and a radius {}", index,
                                   limits::sizes.describe()));
    bounds.extend(Bounds{point, point}.padded(radii[index]));
  }
  return bounds;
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
  mesh.polygon_sizes.push_back(4);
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
  for (const NamedAttribute& attribute : data_.attributes) check_named_attribute(attribute, data_);
  check_polygons(data_);
  if (has_curves()) bounds_ = check_strands(data_);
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
