#include "scene/query/limit_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/overloaded.h"
#include "scene/query/motion_keys.h"

namespace twinray {
namespace {

/// Counts light nodes and emitting triangles, visiting each stored node once.
class LightCounter {
 public:
  struct Count {
    uint64_t lights = 0;
    uint64_t faces = 0;
    uint64_t emitting = 0;    ///< The faces that emit.
    uint64_t inheriting = 0;  ///< The faces whose material an ancestor decides.
  };

  explicit LightCounter(const Scene& scene) : scene_(scene), counts_(scene.nodes().size()) {}

  Count of(NodeId id) {
    std::optional<Count>& known = counts_[static_cast<size_t>(id)];
    const Node& node = scene_.node(id);
    if (known || !node.visible) return known.value_or(Count{});
    const uint64_t own = node.shape ? faces_of(*node.shape) : 0;
    Count count{.lights = node.light ? 1U : 0U, .faces = own, .inheriting = own};
    const auto add = [&](Count below, bool is_replaced) {
      count = {count.lights + below.lights, count.faces + below.faces,
               count.emitting + (is_replaced ? 0 : below.emitting),
               count.inheriting + (is_replaced ? below.faces : below.inheriting)};
    };
    if (node.instance) add(of(*node.instance), node.material.has_value());
    for (const NodeId child : node.children) add(of(child), false);
    if (node.material && scene_.gives_light(*node.material)) count.emitting += count.inheriting;
    if (node.material) count.inheriting = 0;
    return known.emplace(count);
  }

 private:
  static uint64_t faces_of(const Shape& shape) {
    return std::visit(Overloaded{[](const SharedMesh& mesh) { return mesh->triangle_count(); },
                                 [](const IsAnalytic auto& /*kind*/) { return 1U; },
                                 [](const auto& kind) { return kind.unit_mesh()->triangle_count(); }},
                      shape);
  }

  const Scene& scene_;
  std::vector<std::optional<Count>> counts_;
};

void check_solids(const Scene& scene) {
  uint64_t solids = 0;
  bool are_tracked = scene.environment.medium.has_value();
  for (const Material& material : scene.materials()) {
    if (!material.medium && !scene.any_part(material, &Material::encloses_solid)) continue;
    ++solids;
    const auto* glass = std::get_if<Dielectric>(&material.bsdf_params);
    are_tracked = are_tracked || material.medium || material.priority > 0 || (glass != nullptr && glass->ior == 1);
  }
  if (are_tracked) check_solid_count(solids);
}

}  // namespace

void check_light_count(uint64_t count) {
  if (count <= limits::lights) return;
  throw InputError(
      fmt::format("the scene has {} lights and emitting triangles, over the limit of {}", count, limits::lights));
}

void check_solid_count(uint64_t count) {
  if (count <= limits::solids) return;
  throw InputError(
      fmt::format("a scene with media or priorities has a limit of {} materials that enclose a solid", limits::solids));
}

void check_counts(const Scene& scene) {
  count_placed_nodes(scene);  // This comes first, as it rules out cycles.
  const LightCounter::Count count = LightCounter(scene).of(Scene::root);
  check_light_count(count.lights + count.emitting);
  check_solids(scene);
  check_motion_keys(scene);
}

}  // namespace twinray
