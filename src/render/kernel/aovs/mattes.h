#pragma once
// Cryptomatte (Friedman and Jones, 2015): for each pixel, the ids that its camera rays hit, ranked by their coverage.

#include "render/kernel/data/labels.h"
#include "render/kernel/film/aov_pixel.h"
#include "render/kernel/integrator/first_visible_hit.h"
#include "render/kernel/integrator/path.h"

namespace twinray::kernel {

/// Counts the samples of each id in a pixel. Ids beyond the room that it has are dropped.
class MatteCounter {
 public:
  TWINRAY_HD void add(uint32_t id) {
    uint32_t index = 0;
    while (index < size_ && ids_[index] != id) ++index;
    if (index == room) return;
    size_ = max(size_, index + 1);
    ids_[index] = id;
    ++counts_[index];
  }

  /// Writes the ranks of a pixel, and empties the counter. Of two equal counts, the id that was seen first wins.
  TWINRAY_HD void store(Span<uint32_t> words, uint32_t pixel, uint32_t samples) {
    for (uint32_t rank = 0; rank < matte_ranks && !words.empty(); ++rank) {
      uint32_t best = 0;
      for (uint32_t index = 1; index < size_; ++index) best = counts_[index] > counts_[best] ? index : best;
      const uint32_t first = 2 * (pixel * matte_ranks + rank);
      words[first] = counts_[best] > 0 ? ids_[best] : 0;
      words[first + 1] = bit_cast<uint32_t>(static_cast<float>(counts_[best]) / static_cast<float>(samples));
      counts_[best] = 0;
    }
  }

 private:
  static constexpr uint32_t room = 32;

  uint32_t ids_[room]{};
  uint32_t counts_[room]{};
  uint32_t size_ = 0;
};

/// Computes both mattes of a pixel from its samples before `end`. Shadow catchers and holdouts are in neither.
TWINRAY_HD_SHARED void store_mattes(const SceneView& scene, const LabelView& labels, const AovPlanes& planes,
                                    SampleId end, uint32_t film_pixel) {
  const uint32_t first_object =
      scene.subsurface_exit_material != 0 ? scene.subsurface_exit_material : scene.materials.size();
  MatteCounter objects;
  MatteCounter materials;
  for (SampleId sample{end.pixel, 0}; sample.index != end.index; ++sample.index) {
    if (scene.has_blind_pixels && is_blind(scene, sample)) continue;
    const Hit hit = first_visible_hit<KernelFeatures::all>(scene, camera_ray<MotionTime>(scene, sample),
                                                           alpha_test_for<MotionTime>(scene, sample, 0, false));
    if (!hit) continue;
    const Object& object = scene.objects[scene.object_of(hit)];
    if (object.shows_background()) continue;
    objects.add(labels.matte_ids[first_object + object.id]);
    materials.add(labels.matte_ids[object.material]);
  }
  objects.store(planes.matte(false), film_pixel, end.index);
  materials.store(planes.matte(true), film_pixel, end.index);
}

}  // namespace twinray::kernel
