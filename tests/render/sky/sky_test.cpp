#include "render/sky/sky.h"

#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "base/image/identity.h"
#include "render/sky/daylight.h"
#include "render/sky/traced_sky.h"

namespace twinray {
namespace {

using skylight::Spectrum;

constexpr int green_band = 4;
static_assert(skylight::wavelength_of(green_band) == 560);

DVec3 direction_of(double elevation, double azimuth) {
  constexpr double degree = std::numbers::pi / 180;
  const double level = std::cos(elevation * degree);
  return {level * std::sin(azimuth * degree), std::sin(elevation * degree), -level * std::cos(azimuth * degree)};
}

Rgb texel_towards(const Image& map, float elevation, float azimuth) {
  return map.at(static_cast<uint32_t>((0.5f + azimuth / 360) * static_cast<float>(map.width())),
                static_cast<uint32_t>((0.5f - elevation / 180) * static_cast<float>(map.height())));
}

/// The irradiance on level ground, from the sun and the upper half of the map.
Rgb irradiance_of(const BakedSky& sky) {
  const Image& map = sky.radiance;
  DVec3 total(sky.sun_irradiance * sky.to_sun.y);
  for (uint32_t y = 0; y < map.height() / 2; ++y) {
    const double angle = pi * (y + 0.5) / map.height();
    const double weight = std::cos(angle) * std::sin(angle) * 2 * pi * pi / (map.width() * map.height());
    for (uint32_t x = 0; x < map.width(); ++x) total += DVec3(map.at(x, y)) * weight;
  }
  return total;
}

TEST(Sky, AgreesWithPathTracing) {
  // Diffuse light is taken to be isotropic, which holds least in smog and along the horizon in twilight.
  struct Case {
    float sun_elevation, haze_depth, albedo, height, tolerance;
  };
  for (const Case& of :
       {Case{60, 0, 0, 0, 0.04f}, Case{35, 0.05f, 0.2f, 0.2f, 0.13f}, Case{45, 0.5f, 0.9f, 0.2f, 0.25f},
        Case{4, 0.05f, 0.2f, 3, 0.08f}, Case{-3, 0.05f, 0.2f, 0.2f, 0.5f}}) {
    const skylight::Atmosphere atmosphere(of.haze_depth);
    const skylight::Daylight daylight(atmosphere, Spectrum::flat(of.albedo));
    const DVec3 to_sun = direction_of(of.sun_elevation, 0);
    test::TracedSky traced(of.haze_depth, of.albedo, to_sun);

    for (const auto& [elevation, azimuth] : {std::pair{40.0, 20.0}, {8, 0}, {3, 90}, {20, 180}, {-10, 60}}) {
      const DVec3 direction = direction_of(elevation, azimuth);
      const skylight::ViewRay view{of.height, static_cast<float>(direction.y), static_cast<float>(to_sun.y),
                                   static_cast<float>(-direction_of(0, azimuth).z)};
      const skylight::InScattering scattered =
          daylight.in_scattering(atmosphere.march_ray(view.height, view.cosine, 64), view);
      const Spectrum radiance = scattered.air * skylight::air_phase(view.cos_to_sun()) +
                                scattered.peak * skylight::peak_phase(view.cos_to_sun()) + scattered.isotropic +
                                scattered.ground * of.albedo;
      const double expected = traced.radiance(of.height, direction, 40'000);
      EXPECT_NEAR(radiance[green_band], expected, of.tolerance * expected + 1e-9)
          << "sun at " << of.sun_elevation << ", looking at " << elevation << ", " << azimuth;
    }
  }
}

TEST(Sky, TheSunDimsByBeersLaw) {
  // Straight up, the optical depths are 0.1009 for air, 0.0313 for ozone and 0.1964 for this haze.
  EXPECT_NEAR(skylight::Atmosphere(0.2f).direct_transmittance(0, 1)[green_band], std::exp(-0.1322 - 0.1964), 0.002);

  const auto sun = [](float elevation, float haze) {
    return bake_sky({.sun_elevation = elevation, .haze = haze, .altitude = 0}).sun_irradiance.y / 4;
  };
  EXPECT_NEAR(sun(90, 10) / sun(90, 0), std::exp(-0.5), 0.01);
  EXPECT_NEAR(sun(30, 1), square(sun(90, 1)), 0.005);
  EXPECT_LT(length(bake_sky({.sun_elevation = 90, .altitude = 50'000}).sun_irradiance - Rgb(4)), 0.005f);
}

TEST(Sky, TheDiscSetsGraduallyAndCanBeTurnedOff) {
  const Rgb half_set = bake_sky({.sun_elevation = 0, .altitude = 0}).sun_irradiance;
  EXPECT_GT(half_set.x, 4 * half_set.y);
  EXPECT_GT(half_set.y, 0);
  EXPECT_EQ(bake_sky({.sun_elevation = -0.27f, .altitude = 0}).sun_irradiance, Rgb(0));
  EXPECT_GT(bake_sky({.sun_elevation = -2, .altitude = 10'000}).sun_irradiance.x, 0);

  const BakedSky without = bake_sky({.sun = false});
  EXPECT_EQ(without.sun_irradiance, Rgb(0));
  EXPECT_EQ(count_differing_pixels(without.radiance, bake_sky({}).radiance), 0);
}

TEST(Sky, TheMapIsBrightestWhereTheSunIs) {
  for (const auto& [azimuth, u] : {std::pair{0.0f, 0.5}, {90.0f, 0.75}, {225.0f, 0.125}}) {
    const BakedSky sky = bake_sky({.sun_elevation = 45, .sun_azimuth = azimuth, .haze = 4});
    EXPECT_LT(length(sky.to_sun - Vec3(direction_of(45, azimuth))), 1e-6f);
    const std::span texels = sky.radiance.pixels();
    const auto brightest = static_cast<uint32_t>(std::ranges::max_element(texels, {}, &Rgb::y) - texels.begin());
    const uint32_t row = brightest / sky.radiance.width();
    EXPECT_NEAR(brightest % sky.radiance.width() + 0.5, u * sky.radiance.width(), 0.6);
    EXPECT_NEAR(row + 0.5, 0.25 * sky.radiance.height(), 2);  // There is more air on the lower side.
  }
}

TEST(Sky, TheGroundReflectsWhatTheSunAndTheMapGiveIt) {
  for (const float haze : {0.0f, 1.0f, 10.0f}) {
    const Rgb albedo(0.6f, 0.3f, 0.1f);
    const BakedSky sky = bake_sky({.haze = haze, .ground_albedo = albedo, .altitude = 0});
    const Rgb ratio = texel_towards(sky.radiance, -80, 0) / (albedo * inv_pi * irradiance_of(sky));
    EXPECT_LT(max_component(abs(ratio - 1.0f)), haze < 10 ? 0.03f : 0.08f) << haze;
  }
}

TEST(Sky, NoonAndTwilightAreBlueAndSunsetIsRed) {
  const Rgb noon = texel_towards(bake_sky({.sun_elevation = 60, .sun_azimuth = 0}).radiance, 45, 170);
  EXPECT_TRUE(noon.z > 1.5f * noon.y && noon.y > 1.5f * noon.x);
  const Rgb sunset = texel_towards(bake_sky({.sun_elevation = 0, .sun_azimuth = 0}).radiance, 1, 0);
  EXPECT_TRUE(sunset.x > 1.5f * sunset.y && sunset.y > 1.5f * sunset.z);
  const Rgb twilight = texel_towards(bake_sky({.sun_elevation = -6}).radiance, 80, 0);
  EXPECT_TRUE(twilight.z > 1.5f * twilight.y && twilight.y > twilight.x);
  EXPECT_LT(twilight.y, noon.y / 500);
}

TEST(Sky, IsSoundAtTheEndsOfEveryRange) {
  for (const float elevation : {-90.0f, 0.0f, 90.0f}) {
    for (const float altitude : {0.0f, 50'000.0f}) {
      const Sky sky{elevation, -360, 20, Rgb(1), altitude, true, altitude == 0 ? 90.0f : 0.0f};
      ASSERT_FALSE(find_problem(sky));
      const BakedSky baked = bake_sky(sky);
      const auto is_sound = [](Rgb color) { return is_finite(color) && min_component(color) >= 0; };
      EXPECT_TRUE(is_sound(baked.sun_irradiance) && std::ranges::all_of(baked.radiance.pixels(), is_sound));
      EXPECT_EQ(is_zero(irradiance_of(baked)), elevation == -90);
    }
  }
}

TEST(Sky, HasTheSameBitsOnAnyNumberOfThreads) {
  const tbb::global_control allowance(tbb::global_control::max_allowed_parallelism, 5);
  const auto bake_on = [](int threads) { return tbb::task_arena(threads).execute([] { return bake_sky({}); }); };
  EXPECT_EQ(count_differing_pixels(bake_on(1).radiance, bake_on(5).radiance), 0);
}

}  // namespace
}  // namespace twinray
