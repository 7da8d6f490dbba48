#pragma once

#include <glm/geometric.hpp>
#include <variant>

#include "base/math/portable.h"
#include "scene/common/limits.h"
#include "scene/elements/mesh.h"

// The shapes that a node can have. All but meshes are centred on the origin, and are a shape of unit size that scale()
// stretches.

namespace twinray {

/// What the host needs to know of a shape that the kernels intersect exactly, and not as triangles. It describes the
/// shape of unit size, which lies within the cube from -1 to 1 and is symmetric about the origin.
struct AnalyticShape {
  std::string_view type;
  double area;
  double bounding_radius;

  /// The support function: the largest dot product of this vector with any point of the shape. It gives tight AABBs.
  double (*support)(DVec3 direction);

  /// The shape is a surface of revolution about Y. This gives its profile, as a radius and a height, from the top at 0
  /// to the bottom at 1. The viewer draws outlines from it.
  Vec2 (*profile)(float along);

  DVec3 half_size() const { return {support({1, 0, 0}), support({0, 1, 0}), support({0, 0, 1})}; }

  /// Whether it has flat faces, as a disk and a cylinder do. Its profile then starts out level.
  bool has_flat_faces() const { return profile(0).y == profile(0.1f).y; }
};

template <typename Kind>
concept IsAnalytic = requires { Kind::analytic; };

struct Sphere {
  static constexpr std::string_view type = "sphere";
  static constexpr AnalyticShape analytic{.type = type,
                                          .area = 4 * std::numbers::pi,
                                          .bounding_radius = 1,
                                          .support = [](DVec3 direction) { return glm::length(direction); },
                                          .profile =
                                              [](float along) {
                                                const auto [sine, cosine] = portable::sin_cos_turns(along / 2);
                                                return Vec2(sine, cosine);
                                              }};

  float radius = 1;

  DVec3 scale() const { return DVec3(radius); }

  static constexpr auto fields() { return std::tuple{Field{"radius", &Sphere::radius, limits::sizes}}; }
  bool operator==(const Sphere&) const = default;
};

/// It lies in XZ and faces +Y.
struct Disk {
  static constexpr std::string_view type = "disk";
  static constexpr AnalyticShape analytic{
      .type = type,
      .area = std::numbers::pi,
      .bounding_radius = 1,
      .support = [](DVec3 direction) { return glm::length(DVec3(direction.x, 0, direction.z)); },
      .profile = [](float along) { return Vec2(along, 0); }};

  float radius = 1;

  DVec3 scale() const { return DVec3(radius); }

  static constexpr auto fields() { return std::tuple{Field{"radius", &Disk::radius, limits::sizes}}; }
  bool operator==(const Disk&) const = default;
};

/// Its axis is Y, and both ends are closed.
struct Cylinder {
  static constexpr std::string_view type = "cylinder";
  static constexpr AnalyticShape analytic{
      .type = type,
      .area = 6 * std::numbers::pi,
      .bounding_radius = std::numbers::sqrt2,
      .support = [](DVec3 direction) { return Disk::analytic.support(direction) + abs(direction.y); },
      .profile =
          [](float along) { return Vec2(min(3 * min(along, 1 - along), 1.0f), clamp(3 - 6 * along, -1.0f, 1.0f)); }};

  float radius = 1;
  float height = 2;

  DVec3 scale() const { return {radius, height / 2.0, radius}; }

  static constexpr auto fields() {
    return std::tuple{Field{"radius", &Cylinder::radius, limits::sizes},
                      Field{"height", &Cylinder::height, limits::sizes}};
  }
  bool operator==(const Cylinder&) const = default;
};

/// Two triangles. It lies in XZ and faces +Y.
struct Quad {
  static constexpr std::string_view type = "quad";
  static const SharedMesh& unit_mesh() { return unit_quad(); }

  Vec2 size{1};

  DVec3 scale() const { return {size.x, 1, size.y}; }

  static constexpr auto fields() { return std::tuple{Field{"size", &Quad::size, limits::sizes, Quantity::size}}; }
  bool operator==(const Quad&) const = default;
};

/// Twelve triangles.
struct Box {
  static constexpr std::string_view type = "box";
  static const SharedMesh& unit_mesh() { return unit_box(); }

  Vec3 size{1};

  DVec3 scale() const { return size; }

  static constexpr auto fields() { return std::tuple{Field{"size", &Box::size, limits::sizes, Quantity::size}}; }
  bool operator==(const Box&) const = default;
};

/// Listing a shape here gives it its place in scene.json, the schema, the viewer and both APIs.
using Shape = std::variant<Sphere, Quad, Box, Disk, Cylinder, SharedMesh>;

/// Returns the factors that stretch a shape of unit size to this one. For a mesh they are 1.
DVec3 scale_of(const Shape& shape);

/// Triangles that approximate an analytic shape of unit size. The same mesh is returned each time.
SharedMesh tessellation_of(const AnalyticShape& shape);

/// The same as quads, with the shape's UVs, for displacement.
SharedMesh mapped_tessellation_of(const AnalyticShape& shape);

}  // namespace twinray
