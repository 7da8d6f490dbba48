#include "scene/query/turntable.h"

#include <algorithm>
#include <set>

#include "scene/query/placement.h"

namespace twinray {
namespace {

DVec3 axis_nearest_to(Vec3 up) {
  const Vec3 size = abs(up);
  const int axis = size.y >= max(size.x, size.z) ? 1 : (size.z >= size.x ? 2 : 0);
  return glm::dmat3(up[axis] < 0 ? -1 : 1)[axis];
}

class Turntable final : public Animation<Camera> {
 public:
  Turntable(Camera camera, double period, std::optional<Vec3> pivot)
      : camera_(std::move(camera)), period_(period), pivot_(pivot) {}

  Camera at(Moment moment, const Camera& present) const override {
    Camera camera = camera_.at(moment);
    const Affine turn =
        turn_about(pivot_.value_or(camera.look_at.value()), axis_nearest_to(camera.up), 360 * moment.seconds / period_);
    if (pivot_) camera.look_at = turn.point(camera.look_at.value());
    camera.position = turn.point(camera.position.value());
    camera.up = turn.linear * DVec3(camera.up);
    camera.motion = present.motion;
    return camera;
  }

  double end() const override { return period_; }

 private:
  Camera camera_;
  double period_;
  std::optional<Vec3> pivot_;
};

/// Turns a node about an axis of the world, on top of any motion of its own.
class TurningNode final : public Animation<Transform> {
 public:
  TurningNode(const Node& node, const Affine& world_from_parent, DVec3 center, DVec3 axis, double period)
      : own_(node.transform),
        motion_(node.motion),
        world_from_parent_(world_from_parent),
        center_(center),
        axis_(axis),
        period_(period) {}

  Transform at(Moment moment, const Transform& /*present*/) const override {
    const Affine own = to_affine(motion_ ? motion_->at(moment, own_) : own_);
    const Affine turned = turn_about(center_, axis_, -360 * moment.seconds / period_) * world_from_parent_ * own;
    return glm::mat4((world_from_parent_.inverse() * turned).to_matrix());
  }

  Transform at_rest(const Transform& /*present*/) const override { return motion_ ? motion_->at_rest(own_) : own_; }
  double end() const override { return period_; }

 private:
  Transform own_;
  SharedAnimation<Transform> motion_;
  Affine world_from_parent_;
  DVec3 center_, axis_;
  double period_;
};

}  // namespace

std::vector<NodeId> find_product(const Scene& scene) {
  const auto is_part = [&](const PlacedShape& shape) {
    return shape.roles.is_camera_visible && !shape.roles.shows_background() &&
           !(shape.material && scene.material(*shape.material).camera_only);
  };
  const auto only_shines = [&](const PlacedShape& shape) {
    return shape.material && scene.gives_light(*shape.material);
  };
  std::vector<NodeId> product;
  for (const NodeId id : scene.node(Scene::root).children) {
    const std::vector<PlacedShape> shapes = place_at_rest(scene, id).shapes;
    if (std::ranges::any_of(shapes, is_part) &&
        (scene.node(id).is_model_part || scene.node(id).instance || !std::ranges::all_of(shapes, only_shines)))
      product.push_back(id);
  }
  return product;
}

void put_on_turntable(Scene& scene, std::span<const NodeId> nodes, const Affine& world_from_parent, Vec3 center,
                      double period) {
  for (const NodeId id : std::set(nodes.begin(), nodes.end())) {
    Node node = scene.node(id);
    node.motion =
        std::make_shared<TurningNode>(node, world_from_parent, center, axis_nearest_to(scene.camera.up), period);
    scene.set_node(id, std::move(node));
  }
}

Affine turn_about(DVec3 center, DVec3 axis, double degrees) {
  Affine turn = Affine::rotation(axis, degrees);
  turn.translation = center - turn.linear * center;
  return turn;
}

Camera on_turntable(const Camera& camera, double period, const Bounds& subject, double aspect, Pivot pivot) {
  Camera result = framed(camera, subject, aspect, Framing::all_round);
  result.follows.clear();
  result.motion = std::make_shared<Turntable>(
      result, period, pivot == Pivot::subject && !subject.is_empty() ? std::optional(subject.center()) : std::nullopt);
  return result;
}

}  // namespace twinray
