#include "base/image/compare/outlier_regions.h"

#include <glm/common.hpp>

#include <optional>

namespace twinray {
namespace {

using Pixel = glm::uvec2;

/// The least area of a region in pixels, measured as (sum of differences)^2 / (sum of their squares). A single sample
/// under a Gaussian filter has an area of 3.
constexpr double min_effective_area = 12;

constexpr uint32_t surround_radius = 4;

class RegionFinder {
 public:
  RegionFinder(const Image& a, const Image& b, int channel)
      : a_(a), b_(b), channel_(channel), labels_(a.pixels().size()) {}

  std::vector<OutlierRegion> find() {
    std::vector<OutlierRegion> found;
    for (uint32_t y = 0; y < a_.height(); ++y) {
      for (uint32_t x = 0; x < a_.width(); ++x) {
        if (label_at({x, y}) != 0 || brighter_side_at({x, y}) == 0) continue;
        if (const std::optional<OutlierRegion> region = measure(flood_fill({x, y}))) found.push_back(*region);
      }
    }
    return found;
  }

 private:
  double a_at(Pixel pixel) const { return a_.at(pixel.x, pixel.y)[channel_]; }
  double b_at(Pixel pixel) const { return b_.at(pixel.x, pixel.y)[channel_]; }
  uint32_t& label_at(Pixel pixel) { return labels_[size_t{pixel.y} * a_.width() + pixel.x]; }

  /// Returns 1 if image b is more than twice as bright as a, -1 if a is more than twice as bright as b, and else 0.
  int brighter_side_at(Pixel pixel) const {
    if (b_at(pixel) > 2 * abs(a_at(pixel))) return 1;
    return a_at(pixel) > 2 * abs(b_at(pixel)) ? -1 : 0;
  }

  void for_each_near(Pixel pixel, uint32_t radius, auto visit) const {
    for (uint32_t y = max(pixel.y, radius) - radius; y < min(pixel.y + radius + 1, a_.height()); ++y) {
      for (uint32_t x = max(pixel.x, radius) - radius; x < min(pixel.x + radius + 1, a_.width()); ++x)
        visit(Pixel(x, y));
    }
  }

  /// Gives a new label to the connected pixels that have the same brighter side as `start`, and returns them.
  std::vector<Pixel> flood_fill(Pixel start) {
    std::vector pixels{start};
    label_at(start) = ++last_label_;
    for (size_t next = 0; next < pixels.size(); ++next) {
      for_each_near(pixels[next], 1, [&](Pixel neighbour) {
        if (label_at(neighbour) != 0 || brighter_side_at(neighbour) != brighter_side_at(start)) return;
        label_at(neighbour) = last_label_;
        pixels.push_back(neighbour);
      });
    }
    return pixels;
  }

  std::optional<OutlierRegion> measure(const std::vector<Pixel>& pixels) {
    OutlierRegion region{pixels.front(), pixels.front()};
    const auto count = static_cast<double>(pixels.size());
    double mean_square = 0;
    for (const Pixel pixel : pixels) {
      region.first = glm::min(region.first, pixel);
      region.last = glm::max(region.last, pixel);
      region.mean_a += a_at(pixel) / count;
      region.mean_b += b_at(pixel) / count;
      mean_square += square(b_at(pixel) - a_at(pixel)) / count;
    }
    if (count * square(region.mean_b - region.mean_a) < min_effective_area * mean_square) return std::nullopt;

    double others = 0;
    for (const Pixel pixel : pixels) {
      for_each_near(pixel, surround_radius, [&](Pixel other) {
        if (label_at(other) == last_label_) return;
        region.variance_around += square(b_at(other) - a_at(other));
        ++others;
      });
    }
    if (others == 0) return std::nullopt;
    region.variance_around /= others;
    return region;
  }

  const Image& a_;
  const Image& b_;
  int channel_;
  std::vector<uint32_t> labels_;  ///< The region of each pixel, or 0 until a flood fill reaches it.
  uint32_t last_label_ = 0;
};

}  // namespace

std::vector<OutlierRegion> find_outlier_regions(const Image& a, const Image& b, int channel) {
  return RegionFinder(a, b, channel).find();
}

}  // namespace twinray
