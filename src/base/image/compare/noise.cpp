#include "base/image/compare/noise.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"

namespace twinray {
namespace {

constexpr uint32_t smallest_block = 16;
constexpr uint32_t cells_per_side = 8;

/// Means that are closer than this fraction may differ by the rounding of a file's numbers alone.
constexpr double precision = 0.0005;

struct Block {
  uint32_t left, top, width, height;
  DVec3 mean_a{0}, mean_b{0};
  DVec3 variance{0};  ///< Of the difference of the means.

  /// The block is cut into cells. Noise shows in how neighbouring cells differ, which a true difference between the
  /// images, being smooth, adds little to.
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

  /// Rare bright samples can miss a block altogether, which then seems both too dark and too sure. Its neighbours show
  /// them.
  double variance_at(uint32_t index, int channel) const {
    double total = 0;
    uint32_t count = 0;
    for (uint32_t row = max(index / columns_, 1U) - 1; row < min(index / columns_ + 2, rows_); ++row) {
      for (uint32_t column = max(index % columns_, 1U) - 1; column < min(index % columns_ + 2, columns_); ++column) {
        total += blocks[row * columns_ + column].variance[channel];
        ++count;
      }
    }
    return max(blocks[index].variance[channel], total / count);
  }

  std::vector<Block> blocks;

 private:
  uint32_t columns_, rows_;
};

/// Student's t as a normal deviate (Wallace, 1959). Noise is far from normal, so the cells count for few degrees of
/// freedom.
double sigmas_of(double difference, double variance) {
  constexpr double freedom = 24;
  return variance > 0 ? sqrt(freedom * std::log1p(square(difference) / variance / freedom)) : 0;
}

/// What any of so many normal deviates passes with a chance of 1 in 1,000.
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
  NoiseVerdict worst{.width = a.width(), .height = a.height()};
  size_t tests = 0;
  for (uint32_t side = smallest_block; side <= max(a.width(), a.height()); side *= 2) {
    const Grid grid(a, b, side);
    for (uint32_t index = 0; index < grid.blocks.size(); ++index) {
      const auto& [left, top, width, height, mean_a, mean_b, variance] = grid.blocks[index];
      for (int channel = 0; channel < 3; ++channel, ++tests) {
        const double rounding = precision * max(abs(mean_a[channel]), abs(mean_b[channel]));
        const double sigmas =
            sigmas_of(mean_b[channel] - mean_a[channel], grid.variance_at(index, channel) + square(rounding));
        if (sigmas < worst.sigmas) continue;
        worst = {left, top, width, height, static_cast<uint32_t>(channel), mean_a[channel], mean_b[channel], sigmas};
      }
    }
  }
  worst.threshold = threshold_for(tests);
  return worst;
}

}  // namespace twinray
