#include "scene/query/lamp_shape.h"

#include "base/error.h"
#include "base/in_quotes.h"

namespace twinray {

Light aimed_light_of(const Node& node) {
  Light light = node.light.value();
  const auto aim = [&](auto& kind) {
    if constexpr (requires { kind.look_at; }) {
      if (!kind.look_at) return;
      const Affine own = to_affine(node.transform);
      const DVec3 offset = DVec3(*kind.look_at) - own.translation;
      if (offset == DVec3(0))
        throw InputError((node.name.empty() ? "a light" : "the light of node " + in_quotes(node.name)) +
                         " looks at its own position");
      kind.direction = glm::normalize(glm::inverse(own.linear) * offset);
    }
  };
  std::visit(aim, light);
  return light;
}

}  // namespace twinray
