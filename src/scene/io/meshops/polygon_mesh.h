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

  /// A group of faces that share a name and a material.
  struct Part {
    std::string name, material;

    auto operator<=>(const Part&) const = default;
  };

  std::vector<Vec3> positions;
  std::vector<Vec2> uvs;
  std::vector<Vec3> normals;
  /// The corners of one face after another. Every index is in range, or is `none` for a missing UV or normal.
  std::vector<Corner> corners;
  std::vector<uint32_t> face_sizes;  ///< Each face has at least 3 corners.

  // Each of these arrays is empty or has an item for each position.
  std::vector<Vec2> second_uvs;
  std::vector<Vec4> colors;
  std::vector<Vec4> tangents;

  // Each of these arrays is empty or has an item for each face.
  std::vector<uint32_t> face_parts;        ///< These are indices into `parts`.
  std::vector<uint32_t> smoothing_groups;  ///< Group 0 means no smoothing.
  std::vector<Vec4> face_colors;

  std::vector<NamedAttribute> attributes;  ///< Each has an item for each position or for each face.
  std::vector<Crease> creases;             ///< Between positions.

  /// The positions of the file's lines and points, one after another, and how many each has.
  std::vector<uint32_t> line_points, line_sizes;
  CurveBasis basis = CurveBasis::linear;
  std::vector<uint32_t> polygon_sizes;  ///< As in MeshData, if the file says what its triangles were made from.

  std::vector<Part> parts{Part{}};
  /// The names of an OBJ's material libraries or of a PLY's images. They point into the file's text.
  std::vector<std::string_view> named_files;
  bool is_faceted = false;  ///< The file asks for flat shading.

  /// Appends a corner that uses one index for its position, UV and normal. All the vertices must have been added.
  /// Throws InputError if the index is out of range.
  void add_corner(uint32_t vertex);
};

/// Converts sRGB colours to linear. If the file does not say what value is `white`, it is 1, 255 or 65,535, whichever
/// suits most of the colours. A value that is out of range or NaN is clamped, and alpha becomes 1.
void decode_colors(std::span<Vec4> colors, Warnings& warnings, std::optional<float> white = std::nullopt);

/// Replaces the items of the attributes of faces, or of those of positions, by the ones at some indices. The index
/// PolygonMesh::none gives 0.
void gather_attributes(std::vector<NamedAttribute>& attributes, bool of_faces, std::span<const uint32_t> indices);

/// Returns a mesh's lines and points as curves. If it has neither, every position is a point. An attribute "radius"
/// gives their radii; otherwise those follow from their bounds and their number. Lines that are part of a larger model
/// take its size.
MeshData to_curves(const PolygonMesh& mesh, float model_size = 0);

/// Turns face colours into vertex colours, by giving each corner a position of its own.
void face_colors_to_vertices(PolygonMesh& mesh);

/// Returns a mesh for each part that has faces, with just the vertices that they use.
std::vector<PolygonMesh> split_into_parts(PolygonMesh mesh);

/// Converts the mesh to indexed triangles; a face of n corners becomes n - 2 of them. Positions keep their indices, and
/// one that is used with several UVs or normals is repeated at the end. If only some corners have a usable normal, the
/// others take their face's.
MeshData to_triangles(PolygonMesh mesh);

}  // namespace twinray::io
