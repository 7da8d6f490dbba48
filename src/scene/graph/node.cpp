#include "scene/graph/node.h"
#include "scene/common/sampled_animation.h"

namespace twinray {

Affine to_affine(const Transform& transform) {
  const auto* pose = std::get_if<Pose>(&transform);
  if (pose == nullptr) return Affine::from_matrix(std::get<glm::mat4>(transform));

  Affine result = Affine::scaling(pose->scale);
  for (int axis = 0; axis < 3; ++axis) {
    if (pose->rotate[axis] != 0) result = Affine::rotation(glm::dmat3(1)[axis], pose->rotate[axis]) * result;
  }
  result.translation = pose->translate;
  return result;
}

void Node::animate_properties(float seconds) {
  if (light && light_animation) light = light_animation->at(seconds, *light);
  if (visibility_animation) visible = visibility_animation->at(seconds, visible);
}

}  // namespace twinray
