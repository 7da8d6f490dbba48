#include "scene/io/mesh_file.h"

#include <fmt/format.h>

#include <map>

#include "scene/io/mitsuba/serialized.h"
#include "scene/io/normals.h"
#include "scene/io/obj/reader.h"
#include "scene/io/parallel.h"
#include "scene/io/ply/reader.h"
#include "scene/limits.h"

namespace twinray::io {
namespace {

[[noreturn]] void fail_over_limit(const SourceFile& file) {
  file.fail(fmt::format("the mesh is over the limit of {} triangles", limits::triangles));
}

void wind_towards_normals(MeshData& mesh) {
  for (UVec3& corners : mesh.indices) {
    const Triangle face{mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]};
    const Vec3 front = mesh.normals[corners.x] + mesh.normals[corners.y] + mesh.normals[corners.z];
    if (dot(face.area_normal(), front) < 0) std::swap(corners.y, corners.z);
  }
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
  return std::make_shared<const Mesh>(
      MeshData{std::move(polygons.positions), std::move(indices), std::move(polygons.normals), std::move(polygons.uvs),
               std::move(polygons.second_uvs), std::move(polygons.colors), std::move(polygons.tangents)});
}

}  // namespace

PolygonMesh read_polygons(const SourceFile& file, const MeshOptions& options, Warnings& warnings) {
  PolygonMesh mesh = options.format == MeshFormat::obj   ? read_obj(file, warnings)
                     : options.format == MeshFormat::ply ? read_ply(file, warnings, options.has_linear_colors)
                                                         : read_serialized(file, options.shape_index);
  if (mesh.face_sizes.empty()) file.fail("the file has no faces");
  if (mesh.corners.size() - 2 * mesh.face_sizes.size() > limits::triangles) fail_over_limit(file);
  return mesh;
}

SharedMesh to_mesh(PolygonMesh polygons, const MeshOptions& options) {
  const Shading shading = polygons.is_faceted ? Shading::flat : options.shading;
  if (options.flip_v) {
    for (Vec2& uv : polygons.uvs) uv.y = 1 - uv.y;
  }
  if (shading == Shading::flat) {
    for (PolygonMesh::Corner& corner : polygons.corners) corner.normal = PolygonMesh::none;
  }

  MeshData mesh = to_triangles(std::move(polygons));
  if (options.flip_bare_faces && mesh.normals.empty()) flip_faces(mesh);
  if (options.normals_decide_front && !mesh.normals.empty()) wind_towards_normals(mesh);
  if (shading == Shading::smooth && mesh.normals.empty()) mesh.normals = smooth_normals(mesh);
  if (options.flip_faces) flip_faces(mesh);
  return std::make_shared<const Mesh>(std::move(mesh));
}

std::vector<SharedMesh> read_mesh_files(std::span<const MeshFile> files, Warnings& warnings) {
  std::map<std::filesystem::path, SourceFile> archives;  // One may hold thousands of the meshes.
  for (const auto& [path, options] : files) {
    if (options.format == MeshFormat::serialized) archives.try_emplace(path, path);
  }

  std::vector<SharedMesh> meshes(files.size());
  read_in_parallel(files.size(), warnings, [&](size_t index, Warnings& own) {
    const auto& [path, options] = files[index];
    if (options.verbatim) {
      meshes[index] = read_verbatim(path, own);
      return;
    }
    PolygonMesh polygons = archives.contains(path) ? read_polygons(archives.at(path), options, own)
                                                   : read_polygons(SourceFile(path), options, own);
    meshes[index] = to_mesh(std::move(polygons), options);
  });
  return meshes;
}

}  // namespace twinray::io
