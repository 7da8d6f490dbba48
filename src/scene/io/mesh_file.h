#pragma once

#include <filesystem>

#include "scene/io/warnings.h"
#include "scene/mesh.h"

namespace twinray::io {

enum class MeshFormat : uint8_t { obj, ply };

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

  auto operator<=>(const MeshOptions&) const = default;
};

/// Threads may call this at once, each with warnings of its own.
SharedMesh read_mesh_file(const std::filesystem::path& path, const MeshOptions& options, Warnings& warnings);

}  // namespace twinray::io
