#include "scene/query/cryptomatte.h"

#include <fmt/format.h>

#include "base/hasher.h"
#include "scene/query/instances.h"
#include "scene/query/placement.h"

namespace twinray {

MatteNames matte_names_of(const Scene& scene) {
  const auto name_of_node = [&](NodeId id, size_t index) {
    return scene.node(id).name.empty() ? fmt::format("{} {}", label_of(scene, id), index + 1) : scene.node(id).name;
  };
  MatteNames names{.materials = {"default"}};
  const SceneInstances found = find_instances(scene);
  for (const PlacedShape& shape : place(scene).shapes) {
    const uint32_t instance = found.shapes[names.objects.size()].instance;
    const NodeId parent = found.shapes[names.objects.size()].parent;
    const NodeId owner = found.instances[instance].node;
    std::string own = name_of_node(shape.node, names.objects.size());
    // The readers split a mesh by its materials, and name the pieces after those.
    const Node& node = scene.node(shape.node);
    const std::string& whole = scene.node(parent).name;
    if (node.material && node.name == scene.material(*node.material).name && !whole.empty() && parent != owner &&
        scene.node(owner).instance != parent)
      own = fmt::format("{}/{}", whole, own);
    names.objects.push_back(owner == shape.node || owner == Scene::root ? own
                                                                        : name_of_node(owner, instance) + "/" + own);
  }
  for (size_t index = 0; index < scene.materials().size(); ++index)
    names.materials.push_back(label_of(scene, static_cast<MaterialId>(index)));
  return names;
}

uint32_t matte_id_of(std::string_view name) {
  const uint32_t hash = murmur_hash(name);
  const uint32_t exponent = hash >> 23 & 0xff;
  return exponent == 0 || exponent == 0xff ? hash ^ 1U << 23 : hash;  // It must be no denormal, infinity or NaN.
}

}  // namespace twinray
