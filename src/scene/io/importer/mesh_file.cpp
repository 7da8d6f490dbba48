#include "scene/io/importer/mesh_file.h"

#include <fmt/format.h>

#include <map>

#include "base/inflate.h"
#include "scene/common/limits.h"
#include "scene/io/common/parallel.h"
#include "scene/io/formats/obj/reader.h"
#include "scene/io/formats/off/reader.h"
#include "scene/io/formats/ply/header.h"
#include "scene/io/formats/ply/reader.h"
#include "scene/io/formats/serialized/reader.h"
#include "scene/io/formats/stl/reader.h"
#include "scene/io/meshops/normals.h"

namespace twinray::io {
namespace {

/// Returns the number of faces that the header of a PLY or STL file declares, or 0 if the header is invalid, which
/// reading the file will report.
uint64_t declared_faces(const MeshFile& mesh_file, FileAccess& access) try {
  const std::filesystem::path& path = mesh_file.path;
  constexpr size_t max_header_size = 1 << 16;
  const MappedFile file = access.peek(path);
  if (mesh_file.options.format == MeshFormat::stl) return count_binary_stl(file.bytes());
  const bool is_compressed = is_gzipped(path);
  const SourceFile start(path,
                         is_compressed ? inflate_stream(file.bytes(), max_header_size)
                                       : std::string(file.bytes().substr(0, max_header_size)),
                         access);
  Warnings discarded;
  uint64_t faces = 0;
  for (const ply::Element& element : ply::read_header(start, discarded).elements) {
    if (element.name == "face" && (is_compressed || element.count < file.bytes().size())) faces = element.count;
  }
  return faces;
} catch (const InputError&) {
  return 0;
}

PolygonMesh parse_mesh(const SourceFile& file, const MeshOptions& options, Warnings& warnings, DVec3 origin) {
  switch (options.format) {
    case MeshFormat::obj: return read_obj(file, warnings, origin);
    case MeshFormat::ply: return read_ply(file, warnings, {options.has_linear_colors, options.color_attribute, origin});
    case MeshFormat::stl: return read_stl(file, warnings, origin);
    case MeshFormat::off: return read_off(file, warnings, origin);
    case MeshFormat::serialized: break;
  }
  return read_serialized(file, options.shape_index);
}

/// Reverses the winding of each triangle whose vertex normals point out of its back.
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

SharedMesh verbatim_mesh(PolygonMesh polygons, const SourceFile& file) {
  if (!polygons.line_sizes.empty() && polygons.face_sizes.empty())
    return with_error_context(file.path().string(), [&] {
      return std::make_shared<const Mesh>(to_curves(polygons), absolute_path_of(file.path()));
    });
  if (polygons.corners.size() != 3 * polygons.face_sizes.size()) file.fail("every face must be a triangle");

  std::vector<UVec3> indices(polygons.face_sizes.size());
  for (size_t index = 0; index < polygons.corners.size(); ++index) {
    const PolygonMesh::Corner& corner = polygons.corners[index];
    if (!polygons.uvs.empty() && (corner.uv != corner.position || polygons.uvs.size() != polygons.positions.size())) {
      file.fail("the UVs must belong to vertices, not to faces");
    }
    indices[index / 3][static_cast<int>(index % 3)] = corner.position;
  }
  MeshData data{std::move(polygons.positions),     std::move(indices),
                std::move(polygons.normals),       std::move(polygons.uvs),
                std::move(polygons.second_uvs),    std::move(polygons.colors),
                std::move(polygons.tangents),      std::move(polygons.attributes),
                std::move(polygons.polygon_sizes), std::move(polygons.creases)};
  return with_error_context(file.path().string(), [&] {
    return std::make_shared<const Mesh>(std::move(data), absolute_path_of(file.path()));
  });
}

}  // namespace

void claim_declared_triangles(std::span<MeshFile> files, const MeshReadContext& context) {
  std::map<std::filesystem::path, uint64_t> known;
  for (MeshFile& file : files) {
    if (file.options.format != MeshFormat::ply && file.options.format != MeshFormat::stl) continue;
    const auto [entry, is_new] = known.try_emplace(file.path);
    if (is_new) entry->second = declared_faces(file, context.access);
    with_error_context(file.path.string(), [&] { context.triangles.claim(file.claimed_triangles = entry->second); });
  }
}

void claim_triangles(const PolygonMesh& polygons, const MeshFile& file, const MeshReadContext& context) {
  const uint64_t count = polygons.corners.size() - 2 * polygons.face_sizes.size();
  with_error_context(file.path.string(), [&] { context.triangles.claim(count - min(count, file.claimed_triangles)); });
}

PolygonMesh read_polygons(const SourceFile& file, const MeshOptions& options, Warnings& warnings, DVec3 origin) {
  PolygonMesh mesh = parse_mesh(file, options, warnings, origin);
  const bool may_be_curves = options.takes_points_and_lines && !mesh.positions.empty();
  if (mesh.face_sizes.empty() && !options.verbatim && !may_be_curves) file.fail("the file has no faces");
  if (options.format == MeshFormat::ply && !mesh.face_sizes.empty() && !mesh.line_sizes.empty())
    warnings.add(file.path().string(), "edges are ignored in a file that has faces");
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

  if (options.color_attribute.starts_with("face_") && !polygons.face_colors.empty()) face_colors_to_vertices(polygons);

  MeshData mesh = to_triangles(std::move(polygons));
  if (options.flip_faces_without_normals && mesh.normals.empty()) flip_faces(mesh);
  if (options.normals_decide_front && !mesh.normals.empty()) wind_towards_normals(mesh);
  if (shading == Shading::smooth && mesh.normals.empty()) mesh.normals = smooth_normals(mesh);
  if (options.flip_faces) flip_faces(mesh);
  return std::make_shared<const Mesh>(std::move(mesh));
}

std::vector<SharedMesh> read_mesh_files(std::span<const MeshFile> files, const MeshReadContext& context,
                                        Warnings& warnings) {
  std::map<std::filesystem::path, SourceFile> archives;  // One serialized file may hold thousands of the meshes.
  for (const MeshFile& file : files) {
    if (file.options.format == MeshFormat::serialized) archives.try_emplace(file.path, file.path, context.access);
  }

  std::vector<SharedMesh> meshes(files.size());
  read_in_parallel(files.size(), warnings, [&](size_t index, Warnings& own) {
    const MeshFile& file = files[index];
    claim_triangles({}, file, context);  // This stops the reading once another file has passed the limit.
    std::optional<SourceFile> single;
    const SourceFile& source =
        archives.contains(file.path) ? archives.at(file.path) : single.emplace(file.path, context.access);
    PolygonMesh polygons = read_polygons(source, file.options, own);
    claim_triangles(polygons, file, context);
    if (!file.options.verbatim) single.reset();
    meshes[index] =
        file.options.verbatim ? verbatim_mesh(std::move(polygons), source) : to_mesh(std::move(polygons), file.options);
  });
  return meshes;
}

}  // namespace twinray::io
