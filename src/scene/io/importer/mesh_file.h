#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "scene/io/common/triangle_budget.h"
#include "scene/io/common/warnings.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

/// The formats that hold only a mesh. "serialized" is Mitsuba's binary format.
enum class MeshFormat : uint8_t { obj, ply, stl, off, serialized };

enum class Shading : uint8_t {
  as_in_file,  ///< The mesh is flat if the file has no normals.
  flat,
  smooth,  ///< If the file has no normals, those of the faces around a vertex are averaged, weighted by angle.
};

/// The options for reading a mesh file.
struct MeshOptions {
  MeshFormat format{};
  Shading shading = Shading::as_in_file;
  bool flip_v = true;  ///< The file's UV origin is at the bottom left.
  bool flip_faces = false;
  /// The faces are flipped once more if the file's normals are absent or unused.
  bool flip_faces_without_normals = false;
  bool has_linear_colors = false;     ///< A PLY file's float colours are linear, not sRGB.
  bool normals_decide_front = false;  ///< The normals decide which side is the front, not the winding order.
  uint32_t shape_index = 0;           ///< The index of the mesh within a serialized file.

  /// "vertex_color" or "face_color", if a Mitsuba texture takes that attribute of a PLY file.
  std::string color_attribute;

  /// A PLY file's arrays become the mesh's with nothing flipped, repaired or renumbered, whatever the options above
  /// say. Its faces must be triangles, and its UVs must belong to vertices.
  bool verbatim = false;
  bool takes_points_and_lines = false;  ///< A file may have those in place of faces.

  auto operator<=>(const MeshOptions&) const = default;
};

struct MeshFile {
  std::filesystem::path path;
  MeshOptions options;
  /// How many triangles have already been claimed from the budget for this file, going by its header.
  uint64_t claimed_triangles = 0;
};

/// The state that all the mesh files of a scene share.
struct MeshReadContext {
  FileAccess& access;
  TriangleBudget& triangles;
};

/// Claims the triangles that the files' headers declare, without reading any further. Throws InputError past the limit.
void claim_declared_triangles(std::span<MeshFile> files, const MeshReadContext& context);

/// Parses a mesh file, and fails if it has no faces and the options require some. `origin` is subtracted from the
/// positions before they are rounded to floats.
PolygonMesh read_polygons(const SourceFile& file, const MeshOptions& options, Warnings& warnings,
                          DVec3 origin = DVec3(0));

/// Claims the mesh's triangles beyond those that its header declared.
void claim_triangles(const PolygonMesh& polygons, const MeshFile& file, const MeshReadContext& context);

/// Triangulates the polygons, and applies the options for shading and flipping.
SharedMesh to_mesh(PolygonMesh polygons, const MeshOptions& options);

/// Reads mesh files in parallel. The warnings and the first error follow the order of the files, not the schedule.
std::vector<SharedMesh> read_mesh_files(std::span<const MeshFile> files, const MeshReadContext& context,
                                        Warnings& warnings);

}  // namespace twinray::io
