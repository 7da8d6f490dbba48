#pragma once

#include "render/kernel/data/medium_stack.h"
#include "render/kernel/data/motion.h"
#include "render/kernel/media/detailed_medium.h"
#include "render/kernel/media/phase_function.h"

namespace twinray::kernel {

// Volumes with grids, as a ray meets them: they may move, and where their invisible bounds overlap they add up.

/// Returns the ray in the space of a volume's grids. Distances along it stay the same.
template <typename TimePolicy>
TWINRAY_HD Ray in_grid_space(const SceneView& scene, const VolumeDetail& detail, Ray ray, TimePolicy time) {
  if constexpr (TimePolicy::moves) {
    if (detail.track == none) return ray;
    const ObjectSpace space = space_at(scene, detail.track, time);
    return {space.point_to_local(ray.origin), space.inverse * ray.direction, ray.limit};
  }
  return ray;
}

/// Returns a bit for each entry of the stack that fills the space, if those are several grids, and else 0.
TWINRAY_HD_SHARED uint32_t overlapping_grids(const SceneView& scene, MediumStack stack) {
  const uint32_t current = stack.current_volume(scene.volumes);
  const auto adds_up = [&](uint32_t volume) {
    return scene.volumes[volume].is_detailed != 0 && scene.volumes[volume].ior == 1 &&
           scene.volume_details[volume].density && scene.volumes[volume].priority == scene.volumes[current].priority;
  };
  uint32_t members = 0;
  MediumStack earlier;
  for (uint32_t index = 0; index < MediumStack::capacity && stack.entries[index] != 0; ++index) {
    if (adds_up(stack.entries[index]) && !earlier.contains(stack.entries[index])) members |= 1U << index;
    earlier.entries[index] = stack.entries[index];
  }
  return count_bits(members) > 1 && adds_up(current) ? members : 0;
}

/// The volumes that fill a point, of which the current one must be detailed.
template <typename TimePolicy>
struct GridVolumes {
  MediumStack stack;
  uint32_t overlapping;
  TimePolicy time;

  TWINRAY_HD static GridVolumes of(const SceneView& scene, const MediumStack& stack, TimePolicy time) {
    return {stack, stack.entries[1] != 0 ? overlapping_grids(scene, stack) : 0, time};
  }

  /// An unbiased estimate. The ray's direction may have any length.
  TWINRAY_HD_SHARED Rgb transmittance(const SceneView& scene, MediumSpan span, uint32_t key) const {
    Rgb kept(1);
    for_each(scene, [&](const Medium& medium, const VolumeDetail& detail) {
      const Rgb extinction = (medium.absorption + medium.scattering) * length(span.ray.direction);
      kept *= transmittance_through(scene, detail.density, extinction,
                                    {in_grid_space(scene, detail, span.ray, time), span.start, span.end}, key);
      key = mix_bits(key + 1);
    });
    return kept;
  }

  /// A bound on the summed extinction of overlapping grids.
  TWINRAY_HD float majorant(const SceneView& scene) const {
    float total = 0;
    for_each(scene, [&](const Medium& medium, const VolumeDetail& detail) {
      total = fma(max_component(medium.absorption + medium.scattering), detail.density.most, total);
    });
    return total;
  }

  struct Sum {
    Medium medium{Rgb(0), Rgb(0), 0};
    Rgb emission{0};
  };

  /// Adds up overlapping grids at a point.
  TWINRAY_HD_SHARED Sum sum_at(const SceneView& scene, Vec3 position) const {
    Sum total;
    for_each(scene, [&](const Medium& medium, const VolumeDetail& detail) {
      const Sum own = one_at(scene, medium, detail, position);
      total.medium.scattering += own.medium.scattering;
      total.medium.absorption += own.medium.absorption;
      total.emission += own.emission;
    });
    return total;
  }

  /// The phase function of overlapping grids at a point. It has no lobes if they all have this anisotropy.
  TWINRAY_HD_SHARED PhaseMixture phase_at(const SceneView& scene, Vec3 position, float anisotropy,
                                          Rgb throughput) const {
    bool differ = false;
    for_each(scene, [&](const Medium& medium, const VolumeDetail& /*detail*/) {
      differ = differ || medium.anisotropy != anisotropy;
    });
    PhaseMixture mixture;
    if (!differ) return mixture;
    for_each(scene, [&](const Medium& medium, const VolumeDetail& detail) {
      mixture.add(medium.anisotropy, one_at(scene, medium, detail, position).medium.scattering);
    });
    mixture.normalize_for(throughput);
    return mixture;
  }

 private:
  TWINRAY_HD Sum one_at(const SceneView& scene, const Medium& medium, const VolumeDetail& detail, Vec3 position) const {
    const Vec3 local = in_grid_space(scene, detail, {position, Vec3(0)}, time).origin;
    const auto value_of = [&](const SparseGrid& grid) {
      return grid.contains(local) ? value_in_grid(scene, grid, local) : Rgb(0);
    };
    const Rgb density = value_of(detail.density);
    const Rgb albedo = detail.albedo ? min(value_in_grid(scene, detail.albedo, local), Rgb(1)) : Rgb(1);
    return {
        {(medium.absorption + medium.scattering * (1.0f - albedo)) * density, medium.scattering * albedo * density, 0},
        detail.glow ? detail.emission * value_of(detail.glow) : Rgb(0)};
  }

  TWINRAY_HD void for_each(const SceneView& scene, auto visit) const {
    for (uint32_t index = 0; index == 0 || overlapping >> index != 0; ++index) {
      if (overlapping != 0 && (overlapping >> index & 1) == 0) continue;
      const uint32_t volume = overlapping != 0 ? stack.entries[index] : stack.current_volume(scene.volumes);
      visit(scene.volumes[volume].medium, scene.volume_details[volume]);
    }
  }
};

}  // namespace twinray::kernel
