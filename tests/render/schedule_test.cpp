#include "render/schedule.h"

#include <gmock/gmock.h>

#include "render/pace.h"
#include "support/scenes.h"

namespace twinray {
namespace {

/// Expects a pass to begin where its pixels' samples end, and adds it to their counts.
void extend(std::vector<uint32_t>& counts, const Pass& pass) {
  for (uint32_t pixel = pass.first_pixel; pixel < pass.first_pixel + pass.pixel_count; ++pixel) {
    ASSERT_EQ(counts.at(pixel), pass.first_sample);
    counts[pixel] += pass.sample_count;
  }
}

TEST(Schedule, GivesEverySampleOnceWhateverTheSizes) {
  test::Random random;
  for (const uint32_t largest : {2U, 50U, 5000U}) {
    Schedule schedule(231);
    std::vector<uint32_t> counts(231);
    uint64_t samples = 0;
    for (Pass pass; (pass = schedule.next(37, random.bits() % largest)).size() > 0;) {
      extend(counts, pass);
      schedule.finish(pass);
      samples += pass.size();
      ASSERT_EQ(schedule.samples(), samples);
      ASSERT_EQ(schedule.complete_spp(), std::ranges::min(counts));
      ASSERT_EQ(schedule.begun_spp(), std::ranges::max(counts));
    }
    EXPECT_THAT(counts, testing::Each(37));
  }
}

TEST(Schedule, CountsTheLargestImageWithTheMostSamples) {
  Schedule schedule(limits::pixels);
  schedule.finish(schedule.next(limits::samples_per_pixel, ~uint64_t{0}));
  EXPECT_EQ(schedule.samples(), uint64_t{1} << 59);
}

TEST(Pace, SettlesOnTheTimeButDoesNotShrinkAwayWhenEveryPassTakesLonger) {
  const auto size_after_many = [](double overhead) {
    Pace pace;
    uint64_t size = 0;
    for (int pass = 0; pass < 100; ++pass) {
      size = pace.size_for(0.01, 1000);
      pace.record(size, size, overhead + 1e-6 * static_cast<double>(size));
    }
    return static_cast<double>(size);
  };
  EXPECT_NEAR(size_after_many(0.002), 8000, 10);
  EXPECT_EQ(size_after_many(0.02), 500);
}

TEST(Pass, SplitsIntoPartsThatFitAndCoverIt) {
  for (const uint32_t largest : {1U, 7U, 37U, 100U, 8547U}) {
    std::vector<uint32_t> counts(236, 9);
    for (const Pass& part : split_evenly({5, 231, 9, 37}, largest)) {
      EXPECT_LE(part.size(), largest);
      extend(counts, part);
    }
    EXPECT_THAT(std::span(counts).first(5), testing::Each(9));
    EXPECT_THAT(std::span(counts).subspan(5), testing::Each(46));
  }
  EXPECT_THAT(split_evenly({0, 101, 0, 1}, 100), testing::ElementsAre(Pass{0, 51, 0, 1}, Pass{51, 50, 0, 1}));
}

}  // namespace
}  // namespace twinray
