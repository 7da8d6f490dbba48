#include "render/device/aov_images.h"

#include "base/huge_pages.h"

namespace twinray {

std::span<uint32_t> AovImages::add(kernel::AovSlice slice) {
  const size_t words = size_t{pixels_} * slice.channels;
  planes_[slice] = std::make_shared_for_overwrite<uint32_t[]>(words);
  // Touching fresh pages of the usual size would take longer than a download from the GPU.
  prefer_huge_pages(planes_[slice].get(), words * sizeof(uint32_t));
  return values<uint32_t>(slice);
}

void AovImages::add_missing(const AovImages& other) {
  if (empty()) pixels_ = other.pixels_;
  if (light_groups.empty()) light_groups = other.light_groups;
  planes_.insert(other.planes_.begin(), other.planes_.end());
}

kernel::DenoiserGuides AovImages::guides() const {
  return kernel::DenoiserGuides::from(pixels_, [&](kernel::AovSlice slice) { return plane(slice).get(); });
}

kernel::AovPixel AovImages::at(size_t pixel) const {
  kernel::AovPixel aovs;
  for (const auto& [slice, plane] : planes_) {
    if (slice.offset >= sizeof aovs) continue;
    std::memcpy(reinterpret_cast<std::byte*>(&aovs) + slice.offset, plane.get() + pixel * slice.channels,
                slice.channels * sizeof(uint32_t));
  }
  return aovs;
}

}  // namespace twinray
