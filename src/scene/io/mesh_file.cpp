#include "scene/io/mesh_file.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <exception>
#include <glm/geometric.hpp>

#include "base/math/portable.h"
#include "scene/io/obj.h"
#include "scene/io/ply/reader.h"
#include "scene/limits.h"

namespace twinray::io {
namespace {

[[noreturn]] void fail_over_limit(const SourceFile& file) {
  file.fail(fmt::format("the mesh is over the limit of {} triangles", limits::triangles));
}

PolygonMesh read_polygons(const std::filesystem::path& path, MeshFormat format, Warnings& warnings) {
  const SourceFile file(path);
  PolygonMesh mesh = format == MeshFormat::obj ? read_obj(file, warnings) : read_ply(file, warnings);
  if (mesh.face_sizes.empty()) file.fail("the file has no faces");
  if (mesh.corners.size() - 2 * mesh.face_sizes.size() > limits::triangles) fail_over_limit(file);
  return mesh;
}

/// Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets". Weighting by angle makes the result
/// independent of how faces are split into triangles.
std::vector<Vec3> smooth_normals(const MeshData& mesh) {
  std::vector<Vec3> normals(mesh.positions.size(), Vec3(0));
  for (const UVec3 corners : mesh.indices) {
    const auto position = [&](int corner) { return DVec3(mesh.positions[corners[corner % 3]]); };
    const DVec3 normal = glm::cross(position(1) - position(0), position(2) - position(0));
    const double twice_area = glm::length(normal);
    if (!(twice_area > 0 && is_finite(twice_area))) continue;
    for (int i = 0; i < 3; ++i) {
      const double angle =
          portable::atan2(twice_area, glm::dot(position(i + 1) - position(i), position(i + 2) - position(i)));
      normals[corners[i]] += Vec3(normal * (angle / twice_area));
    }
  }
  for (Vec3& normal : normals) {
    if (length_squared(normal) > 0) normal = normalize(normal);
  }
  return normals;
}

void flip_faces(MeshData& mesh) {
  for (UVec3& corners : mesh.indices) std::swap(corners.y, corners.z);
  for (Vec3& normal : mesh.normals) normal = -normal;
}

SharedMesh read_verbatim(const std::filesystem::path& path, Warnings& warnings) {
  const SourceFile file(path);
  PolygonMesh polygons = read_ply(file, warnings);
  if (polygons.corners.size() != 3 * polygons.face_sizes.size()) file.fail("every face must be a triangle");
  if (polygons.face_sizes.size() > limits::triangles) fail_over_limit(file);

  std::vector<UVec3> indices(polygons.face_sizes.size());
  for (size_t index = 0; index < polygons.corners.size(); ++index) {
    const PolygonMesh::Corner& corner = polygons.corners[index];
    if (!polygons.uvs.empty() && (corner.uv != corner.position || polygons.uvs.size() != polygons.positions.size())) {
      file.fail("the UVs must belong to vertices, not to faces");
    }
    indices[index / 3][static_cast<int>(index % 3)] = corner.position;
  }
  return std::make_shared<const Mesh>(MeshData{std::move(polygons.positions), std::move(indices),
                                               std::move(polygons.normals), std::move(polygons.uvs)});
}

SharedMesh read_mesh_file(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings) {
  if (options.verbatim) return read_verbatim(path, warnings);
  PolygonMesh polygons = read_polygons(path, options.format, warnings);
  if (options.flip_v) {
    for (Vec2& uv : polygons.uvs) uv.y = 1 - uv.y;
  }
  if (options.shading == Shading::flat) {
    for (PolygonMesh::Corner& corner : polygons.corners) corner.normal = PolygonMesh::none;
  }

  MeshData mesh = to_triangles(std::move(polygons));
  if (options.shading == Shading::smooth && mesh.normals.empty()) mesh.normals = smooth_normals(mesh);
  if (options.flip_faces) flip_faces(mesh);
  return std::make_shared<const Mesh>(std::move(mesh));
}

}  // namespace

std::vector<SharedMesh> read_mesh_files(std::span<const MeshFile> files, Warnings& warnings) {
  struct Report {
    Warnings warnings;
    std::exception_ptr error;
  };
  std::vector<SharedMesh> meshes(files.size());
  std::vector<Report> reports(files.size());
  const auto read = [&](size_t index) {
    try {
      meshes[index] = read_mesh_file(files[index].path, files[index].options, reports[index].warnings);
    } catch (const InputError&) {
      reports[index].error = std::current_exception();
    }
  };
  tbb::parallel_for(size_t{0}, files.size(), read, tbb::simple_partitioner());

  for (const Report& report : reports) {
    if (report.error) std::rethrow_exception(report.error);
    warnings.add(report.warnings);
  }
  return meshes;
}

}  // namespace twinray::io
