#pragma once

#include "render/kernel/integrator/path_state.h"

namespace twinray::kernel {

/// Russian roulette at one vertex of a path. Where there is a path guide, it goes by what that has learned.
class Roulette {
 public:
  /// Finds how much a guided vertex matters to the image, and from that the path's chance of going on. The first such
  /// vertex also estimates the pixel's value. Returns the vertex's weight: the throughput times the albedo.
  TWINRAY_HD float weigh_vertex(Path& path, const VertexGuide& guide, float albedo) {
    const float weight = mean(path.throughput) * albedo;
    if (path.roulette_scale > 0) path.roulette_scale *= -pixel_sensitivity(weight * guide.params().radiance);
    learned_survival_ = -path.roulette_scale * weight * guide.params().survival_gain;
    return weight;
  }

  /// Plays for the shadow ray of a weighed vertex, by how much it is likely to bring to the image. Returns the factor
  /// on its radiance.
  TWINRAY_HD static float for_shadow_ray(const SceneView& scene, const Path& path, const VertexGuide& guide,
                                         LightClass group, Rgb radiance, float random) {
    const float visibility = guide.visibility(static_cast<uint32_t>(group));
    const float chance = mean(abs(radiance)) * -path.roulette_scale * visibility * scene.guide.shadow_gain;
    if (!(chance > 0x1p-100f && chance < 1)) return 1;
    return random < chance ? 1 / chance : 0;
  }

  /// Plays for the path, which has had `depth` bounces that count. Returns the chance that it had if it survives, and
  /// otherwise 0.
  ///
  /// Where the guide has no estimate, survivors are raised to a throughput of a quarter, and not of 1 as is usual:
  /// interiors then reach a given error 1.3 to 1.6 times sooner. A path that is caught between perfect mirrors must end
  /// at last, so after 256 bounces the chance of surviving bounce n is capped at 1 - 2 / n. With a lower cap, the few
  /// long paths through a dense cloud would carry too much weight to converge.
  template <typename Draws>
  TWINRAY_HD float play(const SceneView& scene, Path& path, uint32_t depth, const Draws& draws) const {
    constexpr float least_throughput = 0.25f;
    constexpr float least_learned_survival = 0.2f;
    const bool is_learned = learned_survival_ > 0;
    if (!is_learned && depth < scene.roulette_after) return 1;

    const float max_survival = path.bounce < 256 ? 1 : 1 - 2 / static_cast<float>(path.bounce);
    const float chance = min(is_learned ? max(learned_survival_, least_learned_survival)
                                        : max_component(path.throughput) * abs(path.roulette_scale) / least_throughput,
                             max_survival);
    if (!(draws[Purpose::roulette].point.x < chance)) return 0;
    path.throughput *= 1 / chance;
    return chance;
  }

 private:
  float learned_survival_ = 0;  ///< The chance of going on that the guide asks for, if any. It may be above 1.
};

}  // namespace twinray::kernel
