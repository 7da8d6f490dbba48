#include "app/viewer/edit/automatic_values.h"

#include <glm/trigonometric.hpp>

#include "scene/common/keyframes.h"
#include "scene/query/lamp_shape.h"

namespace twinray::viewer {
namespace {

/// Sets a member of `edited`, if only that has a value there. Returns whether it has.
template <typename Owner, typename Value>
bool keep(const Owner& before, Owner& edited, std::optional<Value> Owner::* member, const Value& value) {
  if (before.*member || !(edited.*member)) return false;
  edited.*member = value;
  return true;
}

}  // namespace

float focal_length_of(const Camera& camera, double aspect) {
  const View view = view_of(camera, aspect);
  return camera.focal_length.value_or(camera.sensor_size / 2 / max(glm::length(view.right), glm::length(view.up)));
}

void set_focal_length(Camera& camera, float millimetres, double aspect) {
  const Curves* curves = curves_of(camera.motion);
  if (camera.focal_length || curves == nullptr || !curves->value_at("fov", 0)) {
    camera.focal_length = millimetres;
  } else {
    const float tangent = std::tan(glm::radians(camera.fov / 2)) * focal_length_of(camera, aspect) / millimetres;
    camera.fov = 2 * glm::degrees(std::atan(tangent));
  }
}

void keep_automatic_values(const Camera& before, Camera& edited, double aspect) {
  if (before.is_automatic()) return;
  const View view = view_of(before, aspect);
  const float focal_length = focal_length_of(before, aspect);
  keep(before, edited, &Camera::focus_distance, focus_distance_of(before));
  keep(before, edited, &Camera::focus_point, Vec3(view.position + view.forward * double{focus_distance_of(before)}));
  if (before.projection == Projection::perspective) keep(before, edited, &Camera::focal_length, focal_length);
  if (before.aperture > 0) keep(before, edited, &Camera::f_stop, focal_length / 1000 / (2 * before.aperture));
  if (view.is_orthographic && before.fov_axis == FovAxis::vertical)
    keep(before, edited, &Camera::size, static_cast<float>(2 * glm::length(view.up)));
}

void keep_automatic_values(const Scene& before, const NodePath& path, Light& edited) {
  const Node& node = before.node(path.back());
  const auto keep_for = [&]<typename Kind>(Kind& light) {
    const Kind* old = std::get_if<Kind>(&node.light.value());
    if (old == nullptr) return;
    if constexpr (requires { light.look_at; }) {
      const Affine own = to_affine(node.transform);
      keep(*old, light, &Kind::look_at, Vec3(own.translation + glm::normalize(own.linear * DVec3(old->direction))));
      const DVec3 aim = DVec3(old->look_at.value_or(own.translation)) - own.translation;
      if (light.direction != old->direction) {
        light.look_at.reset();
      } else if (!light.look_at && aim != DVec3(0)) {
        light.direction = glm::normalize(own.inverse().linear * aim);
      }
    }
    if constexpr (std::is_same_v<Kind, AreaLight>) {
      const auto watts = static_cast<float>(std::numbers::pi * LampRectangle(*old, world_from_node(before, path)).area);
      if (keep(*old, light, &Kind::power, old->radiance.value_or(Rgb(1)) * watts)) light.radiance.reset();
      if (keep(*old, light, &Kind::radiance, old->power ? *old->power / watts : Rgb(1))) light.power.reset();
    }
  };
  std::visit(keep_for, edited);
}

void keep_automatic_values(const Material& before, Material& edited) {
  const auto* old = std::get_if<Conductor>(&before.bsdf_params);
  auto* metal = std::get_if<Conductor>(&edited.bsdf_params);
  if (old == nullptr || metal == nullptr) return;
  keep(*old, *metal, &Conductor::eta, ior_of(old->metal).eta);
  keep(*old, *metal, &Conductor::k, ior_of(old->metal).k);
}

}  // namespace twinray::viewer
