#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/math/affine.h"
#include "scene/common/animation.h"
#include "scene/common/limits.h"
#include "scene/elements/light.h"
#include "scene/elements/material.h"
#include "scene/elements/mesh.h"

namespace twinray {

enum class NodeId : uint32_t {};

/// Scales, then rotates about X, Y and Z in that order, then translates.
struct Pose {
  Vec3 translate{0};
  Vec3 rotate{0};
  Vec3 scale{1};

  static constexpr auto fields() {
    return std::tuple{Field{"translate", &Pose::translate, limits::positions},
                      Field{"rotate", &Pose::rotate, Range{}, Quantity::degrees},
                      Field{"scale", &Pose::scale, limits::positions, Quantity::size}};
  }

  bool operator==(const Pose&) const = default;
};

/// From a node's space to its parent's, in the form in which it was given. A matrix's last row is 0 0 0 1.
using Transform = std::variant<Pose, glm::mat4>;

Affine to_affine(const Transform& transform);

struct Sphere {
  static constexpr std::string_view type = "sphere";

  float radius = 1;

  static constexpr auto fields() { return std::tuple{Field{"radius", &Sphere::radius, limits::sizes}}; }

  bool operator==(const Sphere&) const = default;
};

/// Lies in XZ and faces +Y.
struct Quad {
  static constexpr std::string_view type = "quad";

  Vec2 size{1};

  static constexpr auto fields() { return std::tuple{Field{"size", &Quad::size, limits::sizes, Quantity::size}}; }

  bool operator==(const Quad&) const = default;
};

struct Box {
  static constexpr std::string_view type = "box";

  Vec3 size{1};

  static constexpr auto fields() { return std::tuple{Field{"size", &Box::size, limits::sizes, Quantity::size}}; }

  bool operator==(const Box&) const = default;
};

/// Lies in XZ and faces +Y.
struct Disk {
  static constexpr std::string_view type = "disk";

  float radius = 1;

  static constexpr auto fields() { return std::tuple{Field{"radius", &Disk::radius, limits::sizes}}; }

  bool operator==(const Disk&) const = default;
};

/// The analytic shapes are centred on the origin.
using Shape = std::variant<Sphere, Quad, Box, Disk, SharedMesh>;

struct Node {
  std::string name;
  Transform transform;
  bool visible = true;  ///< If false, nothing at or below this node is drawn or gives light.
  std::optional<Shape> shape;
  std::optional<Light> light;

  /// For the shape, and for children that name none. It replaces every material inside `instance`.
  std::optional<MaterialId> material;

  /// A prototype to draw here. Any number of nodes may name the same one, and it is stored once.
  std::optional<NodeId> instance;

  std::vector<NodeId> children;

  // What Scene::set_time() makes of the transform, and of a shape that is a mesh.
  SharedAnimation<Transform> motion;
  SharedAnimation<SharedMesh> deformation;

  Origins origins;
  Provenance<std::shared_ptr<const FileReference>> file;

  bool operator==(const Node&) const = default;
};

}  // namespace twinray
