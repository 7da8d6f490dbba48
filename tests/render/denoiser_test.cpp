#include <gtest/gtest.h>
#include <functional>

#include "render/cpu/film_resolver.h"
#include "render/denoise/network.h"
#include "render/device/aov_images.h"
#include "support/scenes.h"

namespace twinray {
namespace {

/// The film of a grey wall that is evenly lit, with 16 noisy samples in each pixel.
struct NoisyWall {
  static constexpr uint32_t spp = 16;
  static constexpr float radiance = 0.25f;

  /// The pixel `firefly`, if there is one, has a sample that is 4000 times too bright.
  NoisyWall(uint32_t width, uint32_t height, uint32_t firefly = ~0U)
      : film({0, 0, width, height, true}), aovs(film.shape.pixels()) {
    using Guides = kernel::DenoiserGuides;
    for (const kernel::AovSlice slice : Guides::slices) std::ranges::fill(aovs.add(slice), 0);
    std::ranges::fill(aovs.values<float>(Guides::alpha_slice), 1.0f);
    std::ranges::fill(aovs.values<Rgb>(Guides::albedo_slice), Rgb(0.5f));
    std::ranges::fill(aovs.values<Vec3>(Guides::normal_slice), Vec3(0, 0, 1));
    test::Random random;
    kernel::TraceStats stats;
    for (uint32_t pixel = 0; pixel < film.shape.pixels(); ++pixel) {
      film.view().add_samples(pixel, 0, spp, stats, [&](uint32_t sample) {
        return kernel::SampleResult{Rgb(radiance * (pixel == firefly && sample == 0 ? 4000 : 2 * random.unit()))};
      });
    }
  }

  std::vector<Rgb> denoised(uint32_t most_tile_pixels = 1U << 20) const {
    std::vector<Rgb> pixels(film.shape.pixels());
    denoise(film, kernel::FilmPart::foreground, aovs.guides(), pixels, {}, most_tile_pixels);
    return pixels;
  }

  Film film;
  AovImages aovs;
};

TEST(Denoiser, SmoothsAWallAndKeepsItsMean) {
  const std::vector pixels = NoisyWall(70, 50).denoised();
  double total = 0;
  double squared_error = 0;
  for (const Rgb pixel : pixels) {
    total += pixel.y / NoisyWall::radiance;
    squared_error += square(pixel.y / NoisyWall::radiance - 1);
  }
  const auto count = static_cast<double>(pixels.size());
  EXPECT_NEAR(total / count, 1, 0.01);
  EXPECT_LT(squared_error / count, 1.0 / (3 * NoisyWall::spp) / 30) << "a thirtieth of the film's variance";
}

TEST(Denoiser, LeavesNoBlobWhereAFireflyWas) {
  for (const Rgb pixel : NoisyWall(96, 96, 41 * 96 + 53).denoised()) ASSERT_LT(pixel.y, 1.15f * NoisyWall::radiance);
}

/// The mean of the denoised wall over that of its film, once each pixel has had one more sample, with `more` light.
double kept_of_light(const std::function<float(uint32_t x, uint32_t y, test::Random&)>& more) {
  constexpr uint32_t side = 128;
  const NoisyWall wall(side, side);
  test::Random random(3);
  kernel::TraceStats stats;
  double rendered = 0;
  for (uint32_t pixel = 0; pixel < side * side; ++pixel) {
    wall.film.view().add_samples(pixel, 0, 1, stats, [&](uint32_t /*sample*/) {
      return kernel::SampleResult{Rgb(NoisyWall::radiance + more(pixel % side, pixel / side, random))};
    });
    rendered += wall.film.view().mean(pixel).y;
  }
  double denoised = 0;
  for (const Rgb pixel : wall.denoised()) denoised += pixel.y;
  return denoised / rendered;
}

TEST(Denoiser, KeepsTheLightThatOnlyRareSamplesCarry) {
  const auto caustic = [](uint32_t /*x*/, uint32_t /*y*/, test::Random& random) {
    return random.unit() < 0.02f ? 60.0f : 0;
  };
  EXPECT_NEAR(kept_of_light(caustic), 1, 0.02);
  const auto defocused_lamp = [](uint32_t x, uint32_t y, test::Random& random) {
    return length(Vec3(x, y, 0) - Vec3(50, 70, 0)) < 6 && random.unit() < 0.5f ? 2000 * random.unit() : 0;
  };
  EXPECT_NEAR(kept_of_light(defocused_lamp), 1, 0.01);
}

TEST(Denoiser, KeepsTheShadingOfANormalMapThatIsFainterThanTheNoise) {
  NoisyWall wall(64, 64);
  test::Random random(2);
  std::vector<float> shading;
  for (uint32_t pixel = 0; pixel < wall.aovs.pixels(); ++pixel) {
    const float tilt = 0.1f * (random.unit() - 0.5f);
    wall.aovs.values<Vec3>(kernel::DenoiserGuides::normal_slice)[pixel] = normalize({tilt, 0, 1});
    shading.push_back(tilt);
    kernel::TraceStats stats;
    wall.film.view().add_samples(pixel, 0, NoisyWall::spp, stats, [&](uint32_t /*sample*/) {
      return kernel::SampleResult{Rgb(NoisyWall::radiance * (1 + 2 * tilt))};
    });
  }

  const std::vector pixels = wall.denoised();
  double error = 0;
  double contrast = 0;
  for (size_t pixel = 0; pixel < pixels.size(); ++pixel) {
    error += square(pixels[pixel].y / NoisyWall::radiance - 1 - shading[pixel]);
    contrast += square(shading[pixel]);
  }
  EXPECT_LT(error, contrast / 2) << "a flat image would have an error equal to the contrast";
}

TEST(Denoiser, GivesTheSameBitsInTilesOfAnySize) {
  for (const auto& [width, height] : {std::pair{1100U, 21U}, {19U, 1100U}}) {
    const NoisyWall wall(width, height, 9000);
    const uint32_t least = denoiser::least_tile_pixels(width, height);
    ASSERT_GT(denoiser::tiles_of(width, height, least).size(), 2);
    EXPECT_TRUE(wall.denoised(least) == wall.denoised());
  }
}

}  // namespace
}  // namespace twinray
