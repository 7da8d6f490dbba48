#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "scene/io/common/triangle_budget.h"
#include "scene/io/common/warnings.h"
#include "scene/io/meshops/polygon_mesh.h"

namespace twinray::io {

enum class MeshFormat : uint8_t { obj, ply, serialized };

enum class Shading : uint8_t {
  as_in_file,  ///< Flat if the file has no normals.
  flat,
  smooth,  ///< If the file has no normals, those of the faces around a vertex are averaged, weighted by angle.
};

/// How to read a mesh file.
struct MeshOptions {
  MeshFormat format{};
  Shading shading = Shading::as_in_file;
  bool flip_v = true;  ///< The file's UV origin is at the bottom left.
  bool flip_faces = false;
  bool flip_bare_faces = false;       ///< Once more, if the file's normals are absent or unused.
  bool has_linear_colors = false;     ///< If they are floats, in a PLY file.
  bool normals_decide_front = false;  ///< Rather than the order of the corners.
  uint32_t shape_index = 0;           ///< In a serialized file.

  /// For PLY: the properties NAME_0 to NAME_2, or the like, that give the colours. It starts with "vertex_" or "face_".
  std::string color_attribute;

  /// For PLY: the file's arrays become the mesh's with nothing flipped, mended or renumbered, whatever the options
  /// above say. Its faces must be triangles, and its UVs must belong to vertices.
  bool verbatim = false;

  auto operator<=>(const MeshOptions&) const = default;
};

struct MeshFile {
  std::filesystem::path path;
  MeshOptions options;
  uint64_t claimed_triangles = 0;
};

/// What all the mesh files of a scene share.
struct MeshReading {
  FileAccess& access;
  TriangleBudget& triangles;
};

/// Claims the triangles that the files' headers declare, without reading any further. Throws InputError past the limit.
void claim_declared_triangles(std::span<MeshFile> files, const MeshReading& reading);

/// Fails if there are no faces. `origin` is subtracted from the positions before they are rounded to floats.
PolygonMesh read_polygons(const SourceFile& file, const MeshOptions& options, Warnings& warnings,
                          DVec3 origin = DVec3(0));

/// Claims those that the header did not declare.
void claim_triangles(const PolygonMesh& polygons, const MeshFile& file, const MeshReading& reading);

SharedMesh to_mesh(PolygonMesh polygons, const MeshOptions& options);

/// Reads them in parallel. The warnings and the first error follow the order of the files, not the schedule.
std::vector<SharedMesh> read_mesh_files(std::span<const MeshFile> files, const MeshReading& reading,
                                        Warnings& warnings);

}  // namespace twinray::io
