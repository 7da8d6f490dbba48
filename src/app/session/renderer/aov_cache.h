#pragma once

#include <set>

#include "app/session/renderer/aov_table.h"
#include "render/device/backend.h"

namespace twinray {

/// Returns how many of a pixel's first samples go into the AOVs that are averages, such as the albedo.
inline uint32_t samples_for_aovs(uint32_t spp) { return min(spp, 32U); }

/// The same for a Cryptomatte, whose edges have to fit those of the image.
inline uint32_t samples_for_mattes(uint32_t spp) { return min(spp, 256U); }

/// Returns the value of the film that an AOV is, if it is one. With a background that is transparent or kept apart, the
/// alpha is, since all of the film's samples then count towards it.
std::optional<kernel::FilmValue> film_value_of(kernel::AovSlice slice, const kernel::FilmLayers& layers,
                                               bool is_transparent);

/// Remembers which AOVs a device has computed, so that only the others cost rays.
class AovCache {
 public:
  /// Makes sure that the device has these AOVs. The scene may be null if they need no labels.
  void require(Backend& device, std::vector<kernel::AovSlice> slices, uint32_t spp, const Scene* scene,
               std::span<const CameraView> views);

  void clear() { computed_.clear(); }
  /// Forgets the AOVs that depend on more than the flat scene, and so may change when that does not.
  void clear_labels();

 private:
  const Backend* device_ = nullptr;
  uint32_t samples_ = 0;
  std::set<kernel::AovSlice> computed_;
};

}  // namespace twinray
