#include "app/session/renderer/aov_cache.h"

#include <algorithm>

#include "app/session/renderer/aovs.h"

namespace twinray {
namespace {

bool needs_labels(kernel::AovSlice slice) { return slice.source() == kernel::AovSource::labels; }

}  // namespace

std::optional<kernel::FilmValue> film_value_of(kernel::AovSlice slice, bool is_transparent) {
  if (slice == slice_of(Aov::samples)) return kernel::FilmValue::count;
  if (slice == slice_of(Aov::variance)) return kernel::FilmValue::variance;
  if (slice == slice_of(Aov::alpha) && is_transparent) return kernel::FilmValue::alpha;
  return std::nullopt;
}

void AovCache::require(Backend& device, std::vector<kernel::AovSlice> slices, uint32_t spp,
                       const std::function<FlatLabels()>& make_labels) {
  if (std::exchange(device_, &device) != &device) clear();
  if (std::exchange(samples_, samples_for_aovs(spp)) != samples_for_aovs(spp)) clear();

  std::ranges::sort(slices);
  slices.erase(std::ranges::unique(slices).begin(), slices.end());
  std::erase_if(slices, [&](kernel::AovSlice slice) { return computed_.contains(slice); });
  if (slices.empty()) return;
  device.trace_aovs(slices, samples_, std::ranges::any_of(slices, needs_labels) ? make_labels() : FlatLabels());
  computed_.insert(slices.begin(), slices.end());
}

void AovCache::clear_labels() { std::erase_if(computed_, needs_labels); }

}  // namespace twinray
