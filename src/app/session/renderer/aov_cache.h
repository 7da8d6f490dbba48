#pragma once

#include <functional>
#include <set>

#include "app/session/renderer/aov_table.h"
#include "render/device/backend.h"

namespace twinray {

/// Returns how many of a pixel's first samples go into the AOVs that are averages, such as the albedo.
inline uint32_t samples_for_aovs(uint32_t spp) { return min(spp, 32U); }

/// Returns the value of the film that an AOV is, if it is one. With a transparent background the alpha is, since all of
/// the film's samples then count towards it.
std::optional<kernel::FilmValue> film_value_of(kernel::AovSlice slice, bool is_transparent);

/// Remembers which AOVs a device has computed, so that only the others cost rays.
class AovCache {
 public:
  /// Makes sure that the device has these AOVs. It calls `make_labels` only if one that is missing needs them.
  void require(Backend& device, std::vector<kernel::AovSlice> slices, uint32_t spp,
               const std::function<FlatLabels()>& make_labels);

  void clear() { computed_.clear(); }
  /// Forgets the AOVs that depend on more than the flat scene, and so may change when that does not.
  void clear_labels();

 private:
  const Backend* device_ = nullptr;
  uint32_t samples_ = 0;
  std::set<kernel::AovSlice> computed_;
};

}  // namespace twinray
