#include "scene/io/formats/json/fields.h"

#include <algorithm>

#include "scene/io/formats/json/transforms.h"

namespace twinray::io::json {

Grid read_grid(const Entry& entry, const References& references) {
  if (!entry.is_object()) return {references.voxels(entry, "")};
  Object object(entry);
  const Entry file = object.require("file");
  const auto name = object.take("name");
  const auto filter = object.take("filter");
  const glm::mat4 matrix = to_affine(take_transform(object).value_or(Pose())).to_matrix();
  object.finish();
  return {references.voxels(file, name ? name->as_name() : ""), matrix,
          filter ? read_value<TexelFilter>(*filter, {}, {}, {}) : TexelFilter::linear};
}

bool lacks_image(const Entry& texture, const References& references) {
  if (texture.is_string()) return texture.name() == "image" && !references.image(texture);
  return texture.is_object() && std::ranges::any_of(texture.members(), [&](const Member& member) {
           return lacks_image(Entry(member), references);
         });
}

}  // namespace twinray::io::json
