#include "render/device/film.h"

#include <gmock/gmock.h>
#include <tbb/parallel_for.h>

#include "support/scenes.h"

namespace twinray::kernel {
namespace {

TEST(FixedSum, HoldsFloatsExactlyDownToItsUnit) {
  for (const float value : {0.0f, 1.0f, -1.0f, 0.1f, -12345.678f, 0x1p-48f, 0x1.fffffep-25f, 0x1p47f, -0x1p47f}) {
    EXPECT_EQ(FixedSum::of(value).value(), value);
  }
  for (const float value : {0x1p-49f, -0x1p-49f, 1e-40f, -0.0f}) EXPECT_EQ(FixedSum::of(value), FixedSum{});
}

TEST(FixedSum, DoesNotDependOnOrderOrThreads) {
  test::Random random;
  std::vector<FixedSum> terms(100000);
  for (FixedSum& term : terms) {
    const int exponent = static_cast<int>(random.bits() % 90) - 45;
    term = FixedSum::of(std::ldexp(random.unit() - 0.5f, exponent));
  }
  FixedSum forwards;
  for (const FixedSum& term : terms) forwards += term;
  FixedSum at_once;
  tbb::parallel_for(size_t{0}, terms.size(),
                    [&](size_t index) { at_once.add_atomically(terms[terms.size() - 1 - index]); });
  EXPECT_EQ(forwards, at_once);

  for (const FixedSum& term : terms) forwards += -term;
  EXPECT_EQ(forwards, FixedSum{});
}

TEST(FixedSum, HoldsTheMostSamplesOfTheLargestSize) {
  FixedSum total = FixedSum::of(FixedSum::largest_term);
  for (uint64_t terms = 1; terms < limits::samples_per_pixel; terms *= 2) total += FixedSum(total);
  EXPECT_EQ(total.value(), double{FixedSum::largest_term} * limits::samples_per_pixel);
}

TEST(Film, FaultySamplesAreLoggedAndTheRestCount) {
  const Film film({.width = 3, .height = 1});
  TraceStats stats;
  const std::array<Rgb, 4> samples{Rgb(8), Rgb(1, NAN, 1), Rgb(4), Rgb(NAN)};
  film.view().add_samples(2, 10, 14, stats, [&](uint32_t index) { return SampleResult{samples.at(index - 10)}; });
  film.view().add_samples(1, 0, 1, stats, [](uint32_t /*index*/) { return SampleResult{{infinity, 1, 1e20f}}; });

  EXPECT_EQ(film.view().mean(0), Rgb(0));
  EXPECT_EQ(film.view().mean(1), Rgb(0x1p47f, 1, 0x1p47f));
  EXPECT_EQ(film.view().mean(2), Rgb(3));
  EXPECT_EQ(stats.not_a_number.count, 2);
  EXPECT_EQ(stats.not_a_number.first_pixel(), 2);
  EXPECT_EQ(stats.not_a_number.first_sample(), 11);
  EXPECT_EQ(stats.saturated.count, 1);
}

}  // namespace
}  // namespace twinray::kernel
