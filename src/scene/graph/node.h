#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/math/affine.h"
#include "scene/common/animation.h"
#include "scene/common/limits.h"
#include "scene/elements/compositing.h"
#include "scene/elements/deformation.h"
#include "scene/elements/light.h"
#include "scene/elements/material.h"
#include "scene/elements/mesh.h"
#include "scene/elements/shape.h"

namespace twinray {

enum class NodeId : uint32_t {};

/// A transform that scales, then rotates about X, Y and Z in that order, and then translates.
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

/// The transform from a node's space to its parent's, in the form in which it was given. A matrix's last row is 0 0 0
/// 1.
using Transform = std::variant<Pose, glm::mat4>;

Affine to_affine(const Transform& transform);

/// How the meshes at or below a node are subdivided. What it leaves open, it inherits.
struct Subdivision {
  std::optional<uint32_t> levels;
  std::optional<float> crease_angle;  ///< An edge stays sharp if its faces turn by at least this many degrees.

  static constexpr auto fields() {
    return std::tuple{Field{"subdivision", &Subdivision::levels, Range{0, 12}},
                      Field{"crease_angle", &Subdivision::crease_angle, Range{0, 180}, Quantity::degrees}};
  }

  Subdivision with(const Subdivision& own) const {
    return {own.levels ? own.levels : levels, own.crease_angle ? own.crease_angle : crease_angle};
  }

  auto operator<=>(const Subdivision&) const = default;
};

/// A node of the scene graph. It may have any of a shape, a light, an instance and children.
struct Node {
  std::string name;
  Transform transform;
  bool visible = true;  ///< If false, nothing at or below this node is drawn or gives light.
  std::optional<Shape> shape;
  /// The mesh's faces have twins with the opposite winding. Rays pass through the back of a face, and meet its twin.
  bool doubled = false;
  /// Whether what lies at or below this node is expected to move often. Its meshes then stay out of the world BLAS.
  bool dynamic = false;
  /// Whether this is a top node of a model that was opened as the scene. Such siblings are one instance together.
  bool is_model_part = false;
  uint32_t class_id = 0;  ///< The label for the class_id AOV, or 0 to inherit it.
  NodeRoles roles;
  Subdivision subdivision;
  std::optional<Light> light;

  /// The material of the shape, and of children that name none. It overrides every material inside `instance`.
  std::optional<MaterialId> material;

  /// A prototype to draw here. Any number of nodes may name the same one, and it is stored once.
  std::optional<NodeId> instance;

  std::vector<NodeId> children;

  // The animations of the transform, a mesh's vertices, the light and `visible`, which Scene::set_time() evaluates.
  SharedAnimation<Transform> motion;
  SharedDeformation deformation;
  SharedSamples<Light> light_animation;
  SharedSamples<bool> visibility_animation;

  Origins origins;
  Provenance<std::shared_ptr<const FileReference>> file;

  bool is_animated() const { return motion || deformation || light_animation || visibility_animation; }

  /// Sets the light and the visibility to those at a time.
  void animate_properties(float seconds);

  bool operator==(const Node&) const = default;
};

}  // namespace twinray
