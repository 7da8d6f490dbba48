#include "app/viewer/edit/keying.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/edit/operations.h"
#include "base/error.h"

namespace twinray::viewer {
namespace {

using KeyValues = decltype(Keyframe::values);

/// Returns those fields that keys can set, that have a value, and that `is_wanted` accepts by their name and value.
template <HasFields Parameters>
KeyValues values_of(const Parameters& parameters, auto is_wanted) {
  KeyValues values;
  for_each_field(parameters, [&]<typename Value>(const auto& field, const Value& value) {
    if constexpr (Keyable<Value>) {
      const std::optional<std::conditional_t<is_one_number<Value>, float, Vec3>> plain = value;
      if (plain && is_wanted(field.name, Vec3(*plain))) values.emplace(field.name, Vec3(*plain));
    }
  });
  return values;
}

template <typename Value>
void add_key(SharedAnimation<Value>& animation, float time, const KeyValues& values) {
  if (values.empty()) return;
  const Curves* curves = curves_of(animation);
  if (animation && curves == nullptr)
    throw InputError("its animation comes from a file, and has no keys to change; the inspector can remove it");
  std::vector<Keyframe> keys;
  if (curves != nullptr) keys.assign(curves->keyframes().begin(), curves->keyframes().end());
  auto key = std::ranges::lower_bound(keys, time, {}, &Keyframe::time);
  if (key == keys.end() || key->time != time)
    key = keys.insert(key, {time, key == keys.begin() ? Interpolation::smooth : std::prev(key)->interpolation});
  for (const auto& [name, value] : values) key->values[name] = value;
  animation = std::make_shared<const Keyframes<Value>>(std::move(keys));
}

template <HasFields Parameters>
KeyValues edited_values(const Parameters& parameters, const Curves& curves, float time) {
  return values_of(parameters, [&](std::string_view name, Vec3 value) {
    return curves.value_at(name, time).value_or(value) != value;
  });
}

const Pose& as_pose(Transform& transform) {
  if (const auto* matrix = std::get_if<glm::mat4>(&transform)) {
    const std::optional<Pose> pose = pose_of(*matrix);
    if (!pose) throw InputError("a node with keys cannot be sheared; scale it along its own axes");
    transform = *pose;
  }
  return std::get<Pose>(transform);
}

}  // namespace

void set_key(Node& node, float time) {
  add_key(node.motion, time, values_of(as_pose(node.transform), [](std::string_view, Vec3) { return true; }));
}

void set_key(Camera& camera, float time) {
  const std::string_view zoom = camera.size ? "size" : (camera.focal_length ? "focal_length" : "fov");
  add_key(camera.motion, time, values_of(camera, [&](std::string_view name, Vec3 /*value*/) {
            return name == "position" || name == "look_at" || name == "up" || name == zoom;
          }));
  camera.follows.clear();
}

void key_edited_values(Camera& camera, float time) {
  if (const Curves* curves = curves_of(camera.motion))
    add_key(camera.motion, time, edited_values(camera, *curves, time));
}

void key_edited_nodes(Scene& scene) {
  for (size_t index = 0; index < scene.nodes().size(); ++index) {
    const Curves* curves = curves_of(scene.nodes()[index].motion);
    if (curves == nullptr) continue;
    Node node = scene.nodes()[index];
    add_key(node.motion, scene.time(), edited_values(as_pose(node.transform), *curves, scene.time()));
    if (node != scene.nodes()[index]) scene.set_node(static_cast<NodeId>(index), std::move(node));
  }
}

void check_animation(const Scene& scene) {
  const auto check = [&](std::string_view name, const auto& motion, const auto& value) {
    if (motion && motion->at(scene.time(), value) != value)
      throw InputError(fmt::format("the animation of {} sets that; the inspector can remove it", name));
  };
  check("the camera", scene.camera.motion, scene.camera);
  for (const NamedCamera& view : scene.cameras) check(view.name, view.camera.motion, view.camera);
  for (const Node& node : scene.nodes())
    check(node.name.empty() ? std::string_view("the node") : node.name, node.motion, node.transform);
}

}  // namespace twinray::viewer
