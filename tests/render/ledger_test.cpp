#include "render/ledger.h"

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

TEST(Ledger, GivesEverySampleOnceWhateverTheSizes) {
  test::Random random;
  for (const uint32_t largest : {2U, 50U, 5000U}) {
    Ledger ledger(231);
    std::vector<uint32_t> counts(231);
    uint64_t samples = 0;
    for (Pass pass; (pass = ledger.next({0, 37}, random.bits() % largest, random.bits() % largest)).size() > 0;) {
      extend(counts, pass);
      ASSERT_TRUE(ledger.add(pass));
      samples += pass.size();
      ASSERT_EQ(ledger.samples(), samples);
      ASSERT_EQ(ledger.complete_spp(), std::ranges::min(counts));
      ASSERT_EQ(ledger.end(), std::ranges::max(counts));
    }
    EXPECT_THAT(counts, testing::Each(37));
    EXPECT_THAT(ledger.passes(), testing::ElementsAre(Pass{0, 231, 0, 37}));
  }
}

TEST(Ledger, RefusesOverlapsAndFillsEveryHole) {
  constexpr uint32_t side = 20;
  test::Random random;
  Ledger ledger(side);
  std::vector<bool> taken(size_t{side} * side);
  const auto take = [&](const Pass& pass) {
    std::vector<bool> after = taken;
    bool is_free = true;
    for (uint32_t index = 0; index < pass.size(); ++index) {
      auto cell =
          after.at((pass.first_sample + index / pass.pixel_count) * side + pass.first_pixel + index % pass.pixel_count);
      is_free = is_free && !cell;
      cell = true;
    }
    EXPECT_EQ(ledger.add(pass), is_free);
    if (is_free) taken = after;
    return is_free;
  };
  for (int count = 0; count < 200; ++count)
    take({random.bits() % 16, 1 + random.bits() % 5, random.bits() % 16, 1 + random.bits() % 5});
  for (Pass pass; (pass = ledger.next({0, side}, 7, 50)).size() > 0;) ASSERT_TRUE(take(pass));
  EXPECT_THAT(taken, testing::Each(true));
  EXPECT_EQ(ledger.samples({5, 8}), 3 * side);
  EXPECT_FALSE(ledger.add({1, side, side, 1}));
}

TEST(Ledger, CountsTheLargestImageWithTheMostSamples) {
  Ledger ledger(limits::pixels);
  ledger.add(ledger.next({0, limits::samples_per_pixel}, ~uint64_t{0}, ~uint64_t{0}));
  EXPECT_EQ(ledger.samples(), uint64_t{1} << 59);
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
