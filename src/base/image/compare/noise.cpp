#include "base/image/compare/noise.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/image/compare/outlier_regions.h"

namespace twinray {
namespace {

constexpr uint32_t smallest_block = 16;
constexpr uint32_t cells_per_side = 8;

/// Means that are closer than this fraction may differ by the rounding of a file's numbers alone.
constexpr double precision = 0.0005;

struct Block {
  uint32_t left, top, width, height;
  DVec3 mean_a{0}, mean_b{0};
  DVec3 variance{0};  ///< The variance of mean_b - mean_a.

  /// Computes the means and the variance. The variance is estimated from the differences between neighbouring cells of
  /// the block, to which a true difference between the images, being smooth, adds little.
  void measure(const Image& a, const Image& b) {
    std::array<std::array<DVec3, cells_per_side>, cells_per_side> cells{};
    const double area = static_cast<double>(width) * height;
    for (uint32_t y = 0; y < height; ++y) {
      for (uint32_t x = 0; x < width; ++x) {
        const DVec3 share_a = DVec3(a.at(left + x, top + y)) / area;
        const DVec3 share_b = DVec3(b.at(left + x, top + y)) / area;
        mean_a += share_a;
        mean_b += share_b;
        cells[uint64_t{y} * cells_per_side / height][uint64_t{x} * cells_per_side / width] += share_b - share_a;
      }
    }
    for (uint32_t line = 0; line < cells_per_side; ++line) {
      for (uint32_t step = 1; step < cells_per_side; ++step) {
        const DVec3 in_x = cells[line][step] - cells[line][step - 1];
        const DVec3 in_y = cells[step][line] - cells[step - 1][line];
        variance += (in_x * in_x + in_y * in_y) * (cells_per_side / (4.0 * (cells_per_side - 1)));
      }
    }
    // Other renderers spread a sample over its neighbours, so that small cells are not independent.
    variance *= square(1 + 0.75 * cells_per_side / min(width, height));
  }
};

/// The image, cut into blocks of about one size.
class Grid {
 public:
  Grid(const Image& a, const Image& b, uint32_t side)
      : columns_(max(a.width() / side, 1U)), rows_(max(a.height() / side, 1U)) {
    const auto edge = [](uint64_t index, uint32_t count, uint32_t size) {
      return static_cast<uint32_t>(index * size / count);
    };
    for (uint32_t row = 0; row < rows_; ++row) {
      for (uint32_t column = 0; column < columns_; ++column) {
        const uint32_t left = edge(column, columns_, a.width());
        const uint32_t top = edge(row, rows_, a.height());
        blocks.push_back(
            {left, top, edge(column + 1, columns_, a.width()) - left, edge(row + 1, rows_, a.height()) - top});
        blocks.back().measure(a, b);
      }
    }
  }

  /// Returns a block's variance, or the mean of its neighbourhood's if that is larger. Rare bright samples can miss a
  /// block altogether, which then has both too low a mean and too low a variance.
  double variance_at(uint32_t index, int channel) const {
    const double nearby = mean_around(index, [&](const Block& block) { return block.variance[channel]; });
    return max(blocks[index].variance[channel], nearby);
  }

  /// Sums all blocks, each divided by the brightness around it, so that the edges of a light do not dominate the sum. A
  /// block's own noise would bias its weight, so its own brightness counts only where both images are far brighter
  /// there than around it.
  Block relative_total(int channel) const {
    const auto brightness = [&](const Block& block) { return abs(block.mean_a[channel]) + abs(block.mean_b[channel]); };
    double floor = std::numeric_limits<float>::min();
    for (const Block& block : blocks) floor += 0.01 * brightness(block) / static_cast<double>(blocks.size());

    Block total{};
    for (uint32_t index = 0; index < blocks.size(); ++index) {
      const Block& own = blocks[index];
      const double around =
          mean_around(index, [&](const Block& block) { return &block == &own ? 0 : brightness(block); });
      const double weight = 1 / max(max(floor, around), min(own.mean_a[channel], own.mean_b[channel]));
      total.mean_a += weight * own.mean_a;
      total.mean_b += weight * own.mean_b;
      total.variance += square(weight) * own.variance;
    }
    return total;
  }

  std::vector<Block> blocks;

 private:
  /// Averages value_of(block) over a block and its neighbours.
  double mean_around(uint32_t index, auto value_of) const {
    double total = 0;
    uint32_t count = 0;
    for (uint32_t row = max(index / columns_, 1U) - 1; row < min(index / columns_ + 2, rows_); ++row) {
      for (uint32_t column = max(index % columns_, 1U) - 1; column < min(index % columns_ + 2, columns_); ++column) {
        total += value_of(blocks[row * columns_ + column]);
        ++count;
      }
    }
    return total / count;
  }

  uint32_t columns_, rows_;
};

/// Converts Student's t to a z-score (Wallace, 1959). Render noise is far from normal, so the cells are given few
/// degrees of freedom.
double sigmas_of(double mean_a, double mean_b, double variance) {
  constexpr double degrees_of_freedom = 24;
  variance += square(precision * max(abs(mean_a), abs(mean_b)));
  return variance > 0 ? sqrt(degrees_of_freedom * std::log1p(square(mean_b - mean_a) / variance / degrees_of_freedom))
                      : 0;
}

/// Returns the z-score that the largest of `tests` normal deviates exceeds with a probability of 1 in 1,000 (the
/// Bonferroni correction).
double threshold_for(size_t tests) {
  double sigmas = 0;
  while (std::erfc(sigmas / std::numbers::sqrt2) * static_cast<double>(tests) > 0.001) sigmas += 0.01;
  return sigmas;
}

}  // namespace

NoiseVerdict test_against_noise(const Image& a, const Image& b) {
  if (min(a.width(), a.height()) < smallest_block) {
    throw InputError(fmt::format("noise cannot be estimated from less than {0}x{0} pixels", smallest_block));
  }
  NoiseVerdict worst;
  size_t tests = 0;
  const auto consider = [&](const NoiseVerdict& part) {
    if (tests++ == 0 || part.sigmas > worst.sigmas) worst = part;
  };
  const auto consider_block = [&](const Block& block, int channel, double sigmas) {
    consider({block.left, block.top, block.width, block.height, static_cast<uint32_t>(channel), block.mean_a[channel],
              block.mean_b[channel], sigmas});
  };

  Block whole{0, 0, a.width(), a.height()};
  whole.measure(a, b);
  for (uint32_t side = smallest_block; side <= max(a.width(), a.height()); side *= 2) {
    const Grid grid(a, b, side);
    for (int channel = 0; channel < 3; ++channel) {
      for (uint32_t index = 0; index < grid.blocks.size(); ++index) {
        const Block& block = grid.blocks[index];
        consider_block(block, channel,
                       sigmas_of(block.mean_a[channel], block.mean_b[channel], grid.variance_at(index, channel)));
      }
      if (side > smallest_block) continue;
      const Block total = grid.relative_total(channel);
      consider_block(whole, channel, sigmas_of(total.mean_a[channel], total.mean_b[channel], total.variance[channel]));
    }
  }

  // The block test mistakes a sharp error for noise, so outlier regions are tested too. Each counts as two independent
  // pixels, however many it has.
  for (int channel = 0; channel < 3; ++channel) {
    for (const auto& [first, last, mean_a, mean_b, variance] : find_outlier_regions(a, b, channel)) {
      consider({first.x, first.y, last.x - first.x + 1, last.y - first.y + 1, static_cast<uint32_t>(channel), mean_a,
                mean_b, sigmas_of(mean_a, mean_b, variance / 2)});
    }
  }
  worst.threshold = threshold_for(tests);
  return worst;
}

}  // namespace twinray
