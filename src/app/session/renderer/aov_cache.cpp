#include "app/session/renderer/aov_cache.h"

#include <algorithm>

#include "app/session/renderer/aovs.h"

namespace twinray {
namespace {

bool needs_labels(kernel::AovSlice slice) { return slice.source() == kernel::AovSource::labels; }
bool is_matte(kernel::AovSlice slice) { return slice.source() == kernel::AovSource::mattes; }

}  // namespace

std::optional<kernel::FilmValue> film_value_of(kernel::AovSlice slice, const kernel::FilmLayers& layers,
                                               bool is_transparent) {
  constexpr uint32_t first = kernel::AovSlice::first_film_value;
  if (slice.offset >= first) return static_cast<kernel::FilmValue>(slice.offset - first);
  if (slice == slice_of(Aov::samples)) return kernel::FilmValue::count;
  if (slice == slice_of(Aov::variance)) return kernel::FilmValue::variance;
  if (slice == slice_of(Aov::alpha) && (is_transparent || layers.has_background())) return kernel::FilmValue::alpha;
  return std::nullopt;
}

void AovCache::require(Backend& device, std::vector<kernel::AovSlice> slices, uint32_t spp, const Scene* scene,
                       std::span<const CameraView> views) {
  if (std::exchange(device_, &device) != &device) clear();
  const uint32_t before = std::exchange(samples_, samples_for_mattes(spp));
  if (samples_for_aovs(before) != samples_for_aovs(spp)) clear();
  if (before != samples_) std::erase_if(computed_, is_matte);

  std::ranges::sort(slices);
  slices.erase(std::ranges::unique(slices).begin(), slices.end());
  std::erase_if(slices, [&](kernel::AovSlice slice) { return computed_.contains(slice); });
  if (slices.empty()) return;
  FlatLabels labels = std::ranges::any_of(slices, needs_labels) ? flatten_labels(*scene, views) : FlatLabels();
  if (std::ranges::any_of(slices, is_matte)) labels.matte_ids = flatten_matte_ids(*scene);
  device.trace_aovs(slices, samples_, labels);
  computed_.insert(slices.begin(), slices.end());
}

void AovCache::clear_labels() {
  std::erase_if(computed_, needs_labels);
  std::erase_if(computed_, is_matte);
}

}  // namespace twinray
