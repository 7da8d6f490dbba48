#include "base/image/compare/blemishes.h"

#include <glm/common.hpp>
#include <optional>

namespace twinray {
namespace {

using Pixel = glm::uvec2;

/// In pixels, as (sum of differences)^2 / (sum of their squares). That of a sample under a Gaussian filter is 3.
constexpr double least_area = 12;

constexpr uint32_t reach_of_surroundings = 4;

class Finder {
 public:
  Finder(const Image& a, const Image& b, int channel) : a_(a), b_(b), channel_(channel), patches_(a.pixels().size()) {}

  std::vector<Blemish> find() {
    std::vector<Blemish> found;
    for (uint32_t y = 0; y < a_.height(); ++y) {
      for (uint32_t x = 0; x < a_.width(); ++x) {
        if (patch_at({x, y}) != 0 || leaning_at({x, y}) == 0) continue;
        if (const std::optional<Blemish> blemish = measure(flood({x, y}))) found.push_back(*blemish);
      }
    }
    return found;
  }

 private:
  double a_at(Pixel pixel) const { return a_.at(pixel.x, pixel.y)[channel_]; }
  double b_at(Pixel pixel) const { return b_.at(pixel.x, pixel.y)[channel_]; }
  uint32_t& patch_at(Pixel pixel) { return patches_[size_t{pixel.y} * a_.width() + pixel.x]; }

  /// 1 or -1 if either image is more than twice as bright, and else 0.
  int leaning_at(Pixel pixel) const {
    if (b_at(pixel) > 2 * abs(a_at(pixel))) return 1;
    return a_at(pixel) > 2 * abs(b_at(pixel)) ? -1 : 0;
  }

  void for_each_near(Pixel pixel, uint32_t reach, auto visit) const {
    for (uint32_t y = max(pixel.y, reach) - reach; y < min(pixel.y + reach + 1, a_.height()); ++y) {
      for (uint32_t x = max(pixel.x, reach) - reach; x < min(pixel.x + reach + 1, a_.width()); ++x) visit(Pixel(x, y));
    }
  }

  /// Gives a new number to the pixels that lean like this one and are joined to it, and returns them.
  std::vector<Pixel> flood(Pixel start) {
    std::vector pixels{start};
    patch_at(start) = ++latest_;
    for (size_t next = 0; next < pixels.size(); ++next) {
      for_each_near(pixels[next], 1, [&](Pixel neighbour) {
        if (patch_at(neighbour) != 0 || leaning_at(neighbour) != leaning_at(start)) return;
        patch_at(neighbour) = latest_;
        pixels.push_back(neighbour);
      });
    }
    return pixels;
  }

  std::optional<Blemish> measure(const std::vector<Pixel>& pixels) {
    Blemish blemish{pixels.front(), pixels.front()};
    const auto count = static_cast<double>(pixels.size());
    double mean_square = 0;
    for (const Pixel pixel : pixels) {
      blemish.first = glm::min(blemish.first, pixel);
      blemish.last = glm::max(blemish.last, pixel);
      blemish.mean_a += a_at(pixel) / count;
      blemish.mean_b += b_at(pixel) / count;
      mean_square += square(b_at(pixel) - a_at(pixel)) / count;
    }
    if (count * square(blemish.mean_b - blemish.mean_a) < least_area * mean_square) return std::nullopt;

    double others = 0;
    for (const Pixel pixel : pixels) {
      for_each_near(pixel, reach_of_surroundings, [&](Pixel other) {
        if (patch_at(other) == latest_) return;
        blemish.variance_around += square(b_at(other) - a_at(other));
        ++others;
      });
    }
    if (others == 0) return std::nullopt;
    blemish.variance_around /= others;
    return blemish;
  }

  const Image& a_;
  const Image& b_;
  int channel_;
  std::vector<uint32_t> patches_;  ///< A number for each pixel; 0 until it is flooded.
  uint32_t latest_ = 0;
};

}  // namespace

std::vector<Blemish> find_blemishes(const Image& a, const Image& b, int channel) {
  return Finder(a, b, channel).find();
}

}  // namespace twinray
