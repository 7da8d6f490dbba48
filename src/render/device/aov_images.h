#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "render/kernel/film/aov_pixel.h"

namespace twinray {

/// Some AOVs of an image, in host memory. Each has an array of its own, which copies share.
class AovImages {
 public:
  using Plane = std::shared_ptr<uint32_t[]>;

  /// The names of the parts of the light_groups AOV, if that is there.
  std::vector<std::string> light_groups;

  AovImages() = default;
  explicit AovImages(uint32_t pixels) : pixels_(pixels) {}

  uint32_t pixels() const { return pixels_; }
  bool empty() const { return planes_.empty(); }
  bool has(kernel::AovSlice slice) const { return planes_.contains(slice); }

  /// Gives an AOV a new array, for the caller to fill.
  std::span<uint32_t> add(kernel::AovSlice slice);
  /// Gives an AOV an array that holds its values.
  void set(kernel::AovSlice slice, Plane plane) { planes_[slice] = std::move(plane); }
  /// Shares those of the other's AOVs that this lacks.
  void add_missing(const AovImages& other);

  // The following functions need the AOVs that they read.

  const Plane& plane(kernel::AovSlice slice) const { return planes_.at(slice); }

  /// `Value` is one of the AOV's channels, or all of them.
  template <typename Value>
  std::span<Value> values(kernel::AovSlice slice) const {
    return {reinterpret_cast<Value*>(plane(slice).get()),
            size_t{pixels_} * channels_of(slice) * sizeof(uint32_t) / sizeof(Value)};
  }

  /// That of the light groups is known only from the slice that it was added with.
  uint32_t channels_of(kernel::AovSlice slice) const { return planes_.find(slice)->first.channels; }

  kernel::DenoiserGuides guides() const;

  /// Gathers a pixel's AOVs. Those that are absent are 0.
  kernel::AovPixel at(size_t pixel) const;

 private:
  uint32_t pixels_ = 0;
  std::map<kernel::AovSlice, Plane> planes_;
};

}  // namespace twinray
