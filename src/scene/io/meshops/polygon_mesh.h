#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/elements/mesh.h"
#include "scene/io/common/warnings.h"

namespace twinray::io {

/// A mesh as files hold it: faces have any number of corners, and a corner indexes each attribute separately.
struct PolygonMesh {
  static constexpr uint32_t none = ~0U;

  struct Corner {
    uint32_t position = none;
    uint32_t uv = none;
    uint32_t normal = none;

    bool operator==(const Corner&) const = default;
  };

  /// Faces that belong together.
  struct Part {
    std::string name, material;

    auto operator<=>(const Part&) const = default;
  };

  std::vector<Vec3> positions;
  std::vector<Vec2> uvs;
  std::vector<Vec3> normals;
  std::vector<Corner> corners;       ///< Face after face. Every index is in range, or `none` for a UV or a normal.
  std::vector<uint32_t> face_sizes;  ///< Each is at least 3.

  // For each position, or none.
  std::vector<Vec2> second_uvs;
  std::vector<Vec4> colors;
  std::vector<Vec4> tangents;

  // For each face, or none.
  std::vector<uint32_t> face_parts;        ///< Indices of `parts`.
  std::vector<uint32_t> smoothing_groups;  ///< 0 is none.
  std::vector<Vec4> face_colors;

  std::vector<Part> parts{Part{}};
  std::vector<std::string_view> named_files;  ///< Pieces of the file: an OBJ's libraries, or a PLY's images.
  bool is_faceted = false;                    ///< The file asks for flat shading.

  /// For a mesh whose UVs and normals belong to its positions, and are all there. Throws InputError if the vertex is
  /// not.
  void add_corner(uint32_t vertex);
};

/// From sRGB. Where a file does not say what `white` is, it is 1, 255 or 65,535, whichever suits most of the colours. A
/// value that is out of range, or no number, is clamped, and alpha becomes 1.
void decode_colors(std::span<Vec4> colors, Warnings& warnings, std::optional<float> white = std::nullopt);

/// Gives each corner a position of its own, which then has its face's colour.
void paint_faces(PolygonMesh& mesh);

/// A mesh for each part that has faces, with just the vertices that they use.
std::vector<PolygonMesh> split_into_parts(PolygonMesh mesh);

/// A face of n corners becomes n - 2 triangles. Positions keep their numbers, and one that is used with several UVs or
/// normals is repeated at the end. If only some corners have a usable normal, the others take their face's.
MeshData to_triangles(PolygonMesh mesh);

}  // namespace twinray::io
