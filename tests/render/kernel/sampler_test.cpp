#include "render/kernel/sampling/sampler.h"

#include <gmock/gmock.h>

#include <set>

#include "render/cpu/wavefront/draw_table.h"
#include "render/kernel/cameras/camera.h"

namespace twinray::kernel {
namespace {

std::vector<Draw> draws(uint32_t pixel, uint32_t dimension, uint32_t first, uint32_t count) {
  std::vector<Draw> result;
  result.reserve(count);
  for (uint32_t index = 0; index < count; ++index) result.push_back(Sampler(7, pixel, first + index).draw(dimension));
  return result;
}

/// How many cells hold a draw, in a grid with 2^bits cells along each axis.
size_t occupied_cells(const std::vector<Draw>& points, int x_bits, int y_bits, int choice_bits) {
  std::set<std::tuple<int, int, int>> cells;
  for (const Draw& draw : points) {
    cells.emplace(std::ldexp(draw.point.x, x_bits), std::ldexp(draw.point.y, y_bits),
                  std::ldexp(draw.unit_choice(), choice_bits));
  }
  return cells.size();
}

TEST(Sampler, TheCpusTableHoldsTheDrawsOfEachPath) {
  for (uint32_t bounce = 0; bounce < 1000; ++bounce) {
    const Words lanes{0, 1, 2, 3, 4, 5, 6, 7};
    const Words pixels = lanes / 3 + bounce * 12345;
    const Words samples = (lanes + bounce) * 0x01234567U;
    DrawTable table;
    table.fill(bounce * 77, pixels, samples, bounce, true);
    for (uint32_t path = 0; path < DrawTable::paths; ++path) {
      const Sampler sampler(bounce * 77, pixels[path], samples[path]);
      const BounceDraws alone(sampler, bounce);
      const DrawTable::Draws together(sampler, bounce, table, path);
      for (const Purpose purpose : {Purpose::light, Purpose::scatter, Purpose::roulette, Purpose::mix})
        ASSERT_EQ(together[purpose].point, alone[purpose].point);
      for (const Purpose purpose : {Purpose::light, Purpose::scatter})
        ASSERT_EQ(together[purpose].choice, alone[purpose].choice);
    }
  }
}

TEST(Sampler, AlignedRunsHaveAPointInEveryElementaryInterval) {
  for (const uint32_t first : {0U, 1024U, 0x7ffffc00U}) {
    for (int bits = 0; bits <= 10; ++bits) {
      const std::vector<Draw> points = draws(12345, dimension::first_of(bits) + 1, first, 1U << bits);
      for (int x_bits = 0; x_bits <= bits; ++x_bits) {
        EXPECT_EQ(occupied_cells(points, x_bits, bits - x_bits, 0), points.size()) << first << " " << bits;
      }
      EXPECT_EQ(occupied_cells(points, 0, 0, bits), points.size());
    }
  }
}

TEST(Sampler, ChoiceIsStratifiedTogetherWithThePoint) {
  const std::vector<Draw> points = draws(3, dimension::first_of(0), 0, 1024);
  for (int x_bits = 0; x_bits <= 9; ++x_bits) {
    for (int y_bits = 0; x_bits + y_bits <= 9; ++y_bits) {
      EXPECT_EQ(occupied_cells(points, x_bits, y_bits, 9 - x_bits - y_bits), 512);
    }
  }
}

/// Pearson's chi-square statistic for pairs of numbers in a grid of 16 by 16. With 255 degrees of freedom, uniform
/// pairs are very unlikely to exceed 360.
double chi_square(auto pair_at) {
  constexpr uint32_t count = 1 << 16;
  std::array<double, 256> cells{};
  for (uint32_t index = 0; index < count; ++index) {
    const Vec2 pair = pair_at(index);
    ++cells[static_cast<int>(pair.x * 16) * 16 + static_cast<int>(pair.y * 16)];
  }
  double statistic = 0;
  for (const double seen : cells) statistic += square(seen - count / 256.0) / (count / 256.0);
  return statistic;
}

TEST(Sampler, PixelsSeedsAndDimensionsAreIndependent) {
  const auto x = [](uint32_t seed, uint32_t pixel, uint32_t sample, uint32_t dimension) {
    return Sampler(seed, pixel, sample).draw(dimension).point.x;
  };
  EXPECT_LT(chi_square([&](uint32_t i) { return Vec2(x(0, 2 * i, 0, 0), x(0, 2 * i + 1, 0, 0)); }), 360);
  EXPECT_LT(chi_square([&](uint32_t i) { return Vec2(x(0, i, 0, 0), x(1, i, 0, 0)); }), 360);
  EXPECT_LT(chi_square([&](uint32_t i) { return Vec2(x(0, i, 0, 8), x(0, i, 0, 9)); }), 360);
  EXPECT_LT(chi_square([&](uint32_t i) { return Vec2(x(0, 5, i, 9), x(0, 5, i, 17)); }), 360);
}

TEST(PixelFilter, OffsetsHaveTheFiltersSpreadAndReach) {
  // The variance along an axis, and the radius. The Gaussian loses 0.3% of its variance where it is cut off.
  for (const auto& [filter, variance, radius] :
       {std::tuple{PixelFilter::box, 1 / 12.0, 0.5f}, std::tuple{PixelFilter::tent, 1 / 6.0, 1.0f},
        std::tuple{PixelFilter::gaussian, 0.2493, 2.0f}}) {
    constexpr uint32_t count = 1 << 14;
    glm::dvec2 mean(0);
    glm::dvec2 mean_square(0);
    for (const Draw& draw : draws(0, dimension::filter, 0, count)) {
      const glm::dvec2 offset = sample_filter(filter, draw.point);
      ASSERT_LE(max(abs(offset.x), abs(offset.y)), radius);
      mean += offset / double{count};
      mean_square += offset * offset / double{count};
    }
    for (const int axis : {0, 1}) {
      EXPECT_NEAR(mean[axis], 0, 1e-3);
      EXPECT_NEAR(mean_square[axis], variance, 1e-3);
    }
  }
}

}  // namespace
}  // namespace twinray::kernel
