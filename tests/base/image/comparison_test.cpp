#include "base/image/compare/comparison.h"

#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "base/image/compare/heat_map.h"

namespace twinray {
namespace {

Image painted(uint32_t width, uint32_t height, auto color_at) {
  Image image(width, height);
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x) image.at(x, y) = Rgb(color_at(x, y));
  }
  return image;
}

Image filled(uint32_t width, uint32_t height, float value) {
  return painted(width, height, [&](uint32_t /*x*/, uint32_t /*y*/) { return value; });
}

TEST(Comparison, MetricsFollowTheirFormulas) {
  Image test = filled(5, 4, 0.3f);
  test.at(1, 2).x = 0.2f;
  test.at(3, 2).z = 0.5f;
  const Comparison found = compare_images({filled(5, 4, 0.3f)}, {test});
  EXPECT_EQ(std::tie(found.differing_pixels, found.first_x, found.first_y, found.max_x, found.max_y),
            std::tuple(2, 1, 2, 3, 2));
  EXPECT_NEAR(found.max_abs, 0.2, 1e-7);
  EXPECT_NEAR(found.rmse, sqrt(0.05 / 60), 1e-7);
  EXPECT_NEAR(found.relative_mse, 0.05 / 60 / 0.1, 1e-7);
  EXPECT_NEAR(found.psnr(), 10 * std::log10(60 / 0.05), 1e-5);
  EXPECT_THROW(compare_images({filled(5, 4, 0)}, {filled(4, 5, 0)}), InputError);
}

TEST(Comparison, EqualityIsBitwiseAndNanEqualsNothing) {
  const auto compare = [](float a, float b) { return compare_images({filled(1, 1, a)}, {filled(1, 1, b)}); };
  const Comparison same = compare(infinity, infinity);
  EXPECT_EQ(std::tuple(same.is_identical(), same.psnr(), same.ssim, same.flip.mean()),
            std::tuple(true, infinity, 1, 0));
  EXPECT_FALSE(compare(0.0f, -0.0f).is_identical());
  EXPECT_EQ(compare(infinity, 1).unmeasurable_pixels, 1);
  const Comparison nans = compare(std::nanf(""), std::nanf(""));
  EXPECT_EQ(std::tuple(nans.differing_pixels, nans.unmeasurable_pixels, nans.max_abs), std::tuple(1, 1, infinity));
  EXPECT_TRUE(std::isnan(nans.rmse) && std::isnan(nans.ssim) && std::isinf(nans.flip.mean()));
  EXPECT_FALSE(compare_images({filled(1, 1, std::nanf(""))}, {filled(1, 1, 0), true}).is_identical());

  Image faded = filled(2, 1, 1);
  faded.add_alpha()[1] = 0.75f;
  EXPECT_EQ(compare_images({filled(2, 1, 1)}, {faded}).max_abs, 0.25f);
}

TEST(Comparison, TheSmallestErrorShowsInTheHeatMap) {
  const Image map = heat_map_of_errors({4, 1, {0, std::numeric_limits<float>::denorm_min(), 1, infinity}});
  EXPECT_EQ(map.at(0, 0), Rgb(0));
  EXPECT_GT(map.at(1, 0).z, 0.3f);
  EXPECT_GT(map.at(2, 0).y, 0.99f);
  EXPECT_EQ(map.at(3, 0), map.at(2, 0));
}

/// Ramps, stripes and dots.
Image pattern(uint32_t shift, float gain) {
  return painted(64, 48, [&](uint32_t x, uint32_t y) {
    x += shift;
    return gain / 64 * Rgb(x % 64, y / 6 % 2 * 40 + 4, (x * 7 + y * 13) % 31 == 0 ? 64 : y / 2);
  });
}

// The expected values are from flip-evaluator 1.7 and scikit-image. bench/metrics compares with them on renders.
TEST(Comparison, FlipAndSsimMatchTheReferenceImplementations) {
  const Comparison ldr = compare_images({pattern(0, 1), true}, {pattern(2, 0.9f), true});
  EXPECT_NEAR(ldr.flip.mean(), 0.34449, 1e-4);
  EXPECT_NEAR(ldr.ssim, 0.98531, 1e-4);
  EXPECT_NEAR(compare_images({pattern(0, 20)}, {pattern(2, 18)}).flip.mean(), 0.17797, 1e-4);
}

/// A ramp with the skewed noise of a render. It is multiplied by gain_at(x, y), which adds a bias.
Image noisy(uint32_t seed, uint32_t samples, auto gain_at) {
  std::mt19937 random(seed);
  return painted(128, 96, [&](uint32_t x, uint32_t y) {
    float total = 0;
    for (uint32_t sample = 0; sample < samples; ++sample) total += random() % 8 == 0 ? 4.5f : 0.5f;
    return total / static_cast<float>(samples) * static_cast<float>(x + 8) * gain_at(x, y);
  });
}

TEST(Noise, IsDistinguishedFromBias) {
  const auto unbiased = [](uint32_t /*x*/, uint32_t /*y*/) { return 1.0f; };
  const Image reference = noisy(0, 256, unbiased);
  for (uint32_t seed = 1; seed <= 40; ++seed) {
    EXPECT_TRUE(test_against_noise(reference, noisy(seed, seed, unbiased)).is_within_noise()) << seed;
  }
  EXPECT_FALSE(test_against_noise(reference, noisy(1, 16, [](uint32_t /*x*/, uint32_t /*y*/) { return 1.04f; }))
                   .is_within_noise());

  const NoiseVerdict spot = test_against_noise(
      reference, noisy(1, 16, [](uint32_t x, uint32_t y) { return x / 16 == 5 && y / 16 == 2 ? 0.6f : 1; }));
  EXPECT_EQ(std::tuple(spot.is_within_noise(), spot.left, spot.top, spot.width), std::tuple(false, 80, 32, 16));
  EXPECT_FALSE(test_against_noise(filled(16, 16, 1), filled(16, 16, 1.01f)).is_within_noise());
  EXPECT_THROW(test_against_noise(filled(15, 99, 1), filled(15, 99, 1)), InputError);
}

TEST(Noise, DoesNotExplainSharpErrorsButDoesAFirefly) {
  const auto verdict = [](auto gain_at) {
    const NoiseVerdict found =
        test_against_noise(noisy(0, 256, [](uint32_t /*x*/, uint32_t /*y*/) { return 1.0f; }), noisy(1, 64, gain_at));
    return found.is_within_noise() ? std::array<uint32_t, 4>{}
                                   : std::array{found.left, found.top, found.width, found.height};
  };
  for (const float gain : {0.0f, 1000.0f}) {
    EXPECT_THAT(verdict([&](uint32_t x, uint32_t y) { return x / 6 == 9 && y / 6 == 3 ? gain : 1; }),
                testing::ElementsAre(54, 18, 6, 6));
    EXPECT_THAT(verdict([&](uint32_t x, uint32_t /*y*/) { return x == 70 ? gain : 1; }),
                testing::ElementsAre(70, 0, 1, 96));
  }
  EXPECT_THAT(verdict([](uint32_t x, uint32_t y) {
                const Vec2 offset = Vec2(x, y) - 40.5f;
                return 1 + 1e6f * std::exp(-2 * (square(offset.x) + square(offset.y)));
              }),
              testing::Each(0));
}

TEST(Noise, ABrightLightDoesNotHideAnErrorInTheRest) {
  const auto lit = [](float gain) {
    return [=](uint32_t x, uint32_t y) { return gain * (x / 4 == 16 && y / 4 == 8 ? 1000.0f : 1); };
  };
  EXPECT_TRUE(test_against_noise(noisy(0, 256, lit(1)), noisy(1, 8, lit(1))).is_within_noise());
  EXPECT_FALSE(test_against_noise(noisy(0, 256, lit(1)), noisy(1, 8, lit(1.1f))).is_within_noise());
}

}  // namespace
}  // namespace twinray
