#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include <array>
#include <string>
#include <string_view>
#include "base/math/triangle.h"

namespace twinray {

/// Values on a mesh that a texture can name.
struct NamedAttribute {
  std::string name;
  bool is_per_face = false;  ///< Otherwise it has an item for each position.
  uint32_t channels = 1;     ///< 1 or 3.
  std::vector<float> values;
};

/// An edge that subdivision keeps sharp for this many levels. From 10 on, it stays sharp. If both ends are one vertex,
/// that is a sharp corner.
struct Crease {
  uint32_t from, to;
  float sharpness;
};

/// An uncapped B-spline is a tube with open ends, which rays see only from outside.
enum class CurveBasis : uint8_t { linear, bspline, uncapped_bspline };

constexpr std::array<std::string_view, 3> names_of(CurveBasis /*tag*/) {
  return {"linear", "bspline", "uncapped_bspline"};
}

/// Round curves through consecutive positions. A linear strand of one point is a sphere.
struct Strands {
  CurveBasis basis = CurveBasis::linear;
  std::vector<float> radii;      ///< One for each position.
  std::vector<uint32_t> counts;  ///< The points of each strand.
};

struct MeshData {
  std::vector<Vec3> positions;
  std::vector<UVec3> indices;
  std::vector<Vec3> normals;  ///< One for each position, or none for flat shading. They need not be unit vectors.
  std::vector<Vec2> uvs;      ///< One for each position, or none. The origin is the image's top left.
  std::vector<Vec2> second_uvs;
  std::vector<Vec4> colors;    ///< Linear RGBA.
  std::vector<Vec4> tangents;  ///< XYZ is along U. W is 1 if the image's up is cross(normal, tangent), else -1.
  std::vector<NamedAttribute> attributes;

  /// If any face had more than three corners, the corners of each. One with n became n - 2 consecutive triangles.
  std::vector<uint32_t> polygon_sizes;
  std::vector<Crease> creases;

  /// If it has any, the mesh is made of curves, and has no triangles, normals or tangents.
  Strands strands;
};

/// Calls visit(name, array) for each vertex attribute. Each array has an item for every position, or is empty.
void for_each_attribute(auto& mesh, auto visit) {
  visit("normals", mesh.normals);
  visit("uvs", mesh.uvs);
  visit("second_uvs", mesh.second_uvs);
  visit("colors", mesh.colors);
  visit("tangents", mesh.tangents);
}

/// The vertices of a deforming mesh at one time while the shutter is open.
struct MeshKey {
  std::vector<Vec3> positions, normals;
};

/// A mesh of triangles or of curves. It never changes: nodes and copies of a scene share it, and an edit replaces it.
class Mesh {
 public:
  /// Throws InputError if an index is out of range or an attribute has the wrong length.
  explicit Mesh(MeshData data, std::filesystem::path path = {});

  /// Makes the mesh with motion blur. The keys divide the exposure evenly, and `middle` is the pose in the middle of
  /// it.
  Mesh(const Mesh& middle, std::vector<MeshKey> keys);

  /// The motion keys of the vertices. Only the flattener's meshes have any.
  std::span<const MeshKey> keys() const { return keys_; }

  /// The AABB of a triangle in all of its keys.
  Bounds swept_bounds(uint32_t index) const;

  /// The absolute path of a PLY file that holds exactly these arrays, or an empty path if there is none.
  const std::filesystem::path& path() const { return path_; }

  const MeshData& data() const { return data_; }
  bool has_curves() const { return !data_.strands.counts.empty(); }
  uint32_t triangle_count() const { return static_cast<uint32_t>(data_.indices.size()); }

  Triangle triangle(uint32_t index) const {
    const UVec3 corners = data_.indices[index];
    return {data_.positions[corners.x], data_.positions[corners.y], data_.positions[corners.z]};
  }

  /// The number of triangles that are never drawn: those with no area, or with a corner that is not finite.
  uint32_t unusable_count() const { return unusable_count_; }

  /// The AABB of the curves or of the usable triangles, throughout any motion.
  const Bounds& bounds() const { return bounds_; }

  /// A hash of the positions and the indices.
  uint64_t geometry_hash() const { return geometry_hash_; }

 private:
  MeshData data_;
  std::vector<MeshKey> keys_;
  std::filesystem::path path_;
  Bounds bounds_;
  uint32_t unusable_count_ = 0;
  uint64_t geometry_hash_ = 0;
};

using SharedMesh = std::shared_ptr<const Mesh>;

/// The square of side 1 around the origin, in XZ and facing +Y. U runs along +X and V along +Z.
const SharedMesh& unit_quad();

/// The cube of side 1 around the origin. Each face has the whole of UV space.
const SharedMesh& unit_box();

}  // namespace twinray
