#include "render/device/sample_coverage.h"

#include <gmock/gmock.h>

#include "render/schedule/tile_sizer.h"
#include "support/scenes.h"

namespace twinray {
namespace {

/// Asserts that a tile begins where its pixels' samples end, and adds it to their counts.
void extend(std::vector<uint32_t>& counts, const WorkTile& tile) {
  for (uint32_t pixel = tile.first_pixel; pixel < tile.first_pixel + tile.pixel_count; ++pixel) {
    ASSERT_EQ(counts.at(pixel), tile.first_sample);
    counts[pixel] += tile.sample_count;
  }
}

TEST(SampleCoverage, GivesEverySampleOnceWhateverTheSizes) {
  test::Random random;
  for (const uint32_t largest : {2U, 50U, 5000U}) {
    SampleCoverage traced(231);
    std::vector<uint32_t> counts(231);
    uint64_t samples = 0;
    for (WorkTile tile; (tile = traced.next({0, 37}, random.bits() % largest, random.bits() % largest)).size() > 0;) {
      extend(counts, tile);
      ASSERT_TRUE(traced.add(tile));
      samples += tile.size();
      ASSERT_EQ(traced.samples(), samples);
      ASSERT_EQ(traced.complete_spp(), std::ranges::min(counts));
      ASSERT_EQ(traced.end(), std::ranges::max(counts));
    }
    EXPECT_THAT(counts, testing::Each(37));
    EXPECT_THAT(traced.tiles(), testing::ElementsAre(WorkTile{0, 231, 0, 37}));
  }
}

TEST(SampleCoverage, RefusesOverlapsAndFillsEveryHole) {
  constexpr uint32_t side = 20;
  test::Random random;
  SampleCoverage traced(side);
  std::vector<bool> taken(size_t{side} * side);
  const auto take = [&](const WorkTile& tile) {
    std::vector<bool> after = taken;
    bool is_free = true;
    for (uint32_t index = 0; index < tile.size(); ++index) {
      auto cell =
          after.at((tile.first_sample + index / tile.pixel_count) * side + tile.first_pixel + index % tile.pixel_count);
      is_free = is_free && !cell;
      cell = true;
    }
    EXPECT_EQ(traced.add(tile), is_free);
    if (is_free) taken = after;
    return is_free;
  };
  for (int count = 0; count < 200; ++count)
    take({random.bits() % 16, 1 + random.bits() % 5, random.bits() % 16, 1 + random.bits() % 5});
  for (WorkTile tile; (tile = traced.next({0, side}, 7, 50)).size() > 0;) ASSERT_TRUE(take(tile));
  EXPECT_THAT(taken, testing::Each(true));
  EXPECT_EQ(traced.samples({5, 8}), 3 * side);
  EXPECT_FALSE(traced.add({1, side, side, 1}));
}

TEST(SampleCoverage, CountsTheLargestImageWithTheMostSamples) {
  SampleCoverage traced(limits::pixels);
  traced.add(traced.next({0, limits::samples_per_pixel}, ~uint64_t{0}, ~uint64_t{0}));
  EXPECT_EQ(traced.samples(), uint64_t{1} << 59);
}

TEST(TileSizer, ConvergesOnTheTargetTimeButKeepsAMinimumSize) {
  const auto size_after_many = [](double overhead) {
    TileSizer tile_sizer;
    uint64_t size = 0;
    for (int tile = 0; tile < 100; ++tile) {
      size = tile_sizer.size_for(0.01, 1000);
      tile_sizer.record(size, size, overhead + 1e-6 * static_cast<double>(size));
    }
    return static_cast<double>(size);
  };
  EXPECT_NEAR(size_after_many(0.002), 8000, 10);
  EXPECT_EQ(size_after_many(0.02), 500);
}

TEST(WorkTile, SplitsIntoPartsThatFitAndCoverIt) {
  for (const uint32_t largest : {1U, 7U, 37U, 100U, 8547U}) {
    std::vector<uint32_t> counts(236, 9);
    for (const WorkTile& part : split_evenly({5, 231, 9, 37}, largest)) {
      EXPECT_LE(part.size(), largest);
      extend(counts, part);
    }
    EXPECT_THAT(std::span(counts).first(5), testing::Each(9));
    EXPECT_THAT(std::span(counts).subspan(5), testing::Each(46));
  }
  EXPECT_THAT(split_evenly({0, 101, 0, 1}, 100), testing::ElementsAre(WorkTile{0, 51, 0, 1}, WorkTile{51, 50, 0, 1}));
}

}  // namespace
}  // namespace twinray
