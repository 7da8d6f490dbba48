#include "scene/io/formats/json/transforms.h"

#include "scene/io/formats/json/field_text.h"
#include "scene/io/formats/json/fields.h"
#include "scene/io/formats/json/keyframes.h"

namespace twinray::io::json {

std::optional<Transform> take_transform(Object& node) {
  Pose pose;
  take_fields(node, pose);
  const auto entry = node.take("matrix");
  bool has_pose = false;
  for_each_field(pose, [&](const auto& field, const auto& /*value*/) {
    if (!node.peek(field.name)) return;
    if (entry) entry->fail(fmt::format("cannot be combined with \"{}\"", field.name));
    has_pose = true;
  });
  if (!entry) return has_pose ? std::optional(pose) : std::nullopt;

  return entry->as_matrix();
}

void put_transform(ObjectText& node, const Transform& transform) {
  if (const auto* pose = std::get_if<Pose>(&transform)) return put_fields(node, *pose);
  const glm::mat4 transposed = glm::transpose(std::get<glm::mat4>(transform));
  std::array<std::string, 4> rows;
  for (int row = 0; row < 4; ++row) rows[row] = value_text(transposed[row]);
  node.add("matrix", list_text(rows));
}

void put_motion(ObjectText& object, const Node& node) {
  if (!node.motion) return;
  const Curves* curves = curves_of(node.motion);
  const bool is_keyed = curves != nullptr && std::holds_alternative<Pose>(node.transform);
  object.add("keyframes", keyframes_text<Pose>(is_keyed ? curves->keyframes() : std::span<const Keyframe>()));
}

}  // namespace twinray::io::json
