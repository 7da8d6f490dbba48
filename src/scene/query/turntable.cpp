#include "scene/query/turntable.h"

#include "base/math/affine.h"

namespace twinray {
namespace {

DVec3 axis_nearest_to(Vec3 up) {
  const Vec3 size = abs(up);
  const int axis = size.y >= max(size.x, size.z) ? 1 : (size.z >= size.x ? 2 : 0);
  return glm::dmat3(up[axis] < 0 ? -1 : 1)[axis];
}

Affine turn_about(DVec3 center, DVec3 axis, double degrees) {
  Affine turn = Affine::rotation(axis, degrees);
  turn.translation = center - turn.linear * center;
  return turn;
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

}  // namespace

Camera on_turntable(const Camera& camera, double period, const Bounds& subject, double aspect, Pivot pivot) {
  Camera result = framed(camera, subject, aspect, Framing::all_round);
  result.follows.clear();
  result.motion = std::make_shared<Turntable>(
      result, period, pivot == Pivot::subject && !subject.is_empty() ? std::optional(subject.center()) : std::nullopt);
  return result;
}

}  // namespace twinray
