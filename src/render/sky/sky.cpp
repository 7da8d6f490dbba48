#include "render/sky/sky.h"

#include <tbb/parallel_for.h>

#include "base/math/portable.h"
#include "render/sky/daylight.h"

namespace twinray {
namespace {

constexpr uint32_t map_width = 512;
constexpr uint32_t map_height = 256;
constexpr int steps_per_ray = 64;
/// How many azimuths are computed in each row, from the sun's to the opposite one. The rest are interpolated.
constexpr int azimuth_count = 33;

constexpr float irradiance_in_space = 4;
constexpr float depth_per_haze = 0.05f;

float height_of(const Sky& sky) { return sky.altitude / 1000; }

float cos_from_zenith(double elevation) { return static_cast<float>(portable::sin_cos_degrees(elevation).sine); }

Vec3 direction_to_sun(const Sky& sky) {
  const auto elevation = portable::sin_cos_degrees(sky.sun_elevation);
  const auto azimuth = portable::sin_cos_degrees(sky.sun_azimuth);
  return DVec3(elevation.cosine * azimuth.sine, elevation.sine, -elevation.cosine * azimuth.cosine);
}

/// Integrates the sun's disc in horizontal slices, so that it sets gradually.
Rgb sun_irradiance(const Sky& sky, const skylight::Atmosphere& atmosphere) {
  constexpr int slice_count = 64;
  skylight::Spectrum total;
  float area = 0;
  for (int slice = 0; slice < slice_count; ++slice) {
    const float offset = static_cast<float>(2 * slice + 1) / slice_count - 1;
    const float width = sqrt(1 - square(offset));
    const float cosine = cos_from_zenith(sky.sun_elevation + offset * sky.sun_angle / 2);
    if (cosine >= skylight::cos_horizon(height_of(sky)))
      total += atmosphere.direct_transmittance(height_of(sky), cosine) * width;
    area += width;
  }
  return max(to_rgb(total), Rgb(0)) * (irradiance_in_space / area);
}

/// In-scattered light in RGB, with the ground added to its isotropic part. The phase functions are applied per texel,
/// since the forward peak is too narrow to interpolate.
struct RgbInScattering {
  Rgb air, peak, isotropic;

  Rgb radiance(float cos_to_sun) const {
    return air * skylight::air_phase(cos_to_sun) + peak * skylight::peak_phase(cos_to_sun) + isotropic;
  }
};

void bake_row(const Sky& sky, const skylight::Atmosphere& atmosphere, const skylight::Daylight& daylight, uint32_t y,
              Image& map) {
  skylight::ViewRay view{.height = height_of(sky),
                         .cosine = cos_from_zenith(90 - 180 * (y + 0.5) / map_height),
                         .cos_sun = cos_from_zenith(sky.sun_elevation)};
  const skylight::RayMarch march = atmosphere.march_ray(view.height, view.cosine, steps_per_ray);

  std::array<RgbInScattering, azimuth_count> per_azimuth{};
  for (int azimuth = 0; azimuth < azimuth_count; ++azimuth) {
    view.cos_azimuth = portable::sin_cos_turns(static_cast<float>(azimuth) / (2 * (azimuth_count - 1))).cosine;
    const skylight::InScattering scattered = daylight.in_scattering(march, view);
    per_azimuth[azimuth] = {to_rgb(scattered.air), to_rgb(scattered.peak),
                            to_rgb(scattered.isotropic) + to_rgb(scattered.ground) * sky.ground_albedo};
  }

  for (uint32_t x = 0; x < map_width; ++x) {
    const float turns = (static_cast<float>(x) + 0.5f) / map_width - 0.5f - sky.sun_azimuth / 360;
    view.cos_azimuth = portable::sin_cos_turns(turns).cosine;
    const skylight::LutPosition azimuth(2 * abs(turns - rint(turns)), azimuth_count);
    const Rgb radiance = azimuth.blend([&](int index) { return per_azimuth[index].radiance(view.cos_to_sun()); });
    map.at(x, y) = max(radiance, Rgb(0)) * irradiance_in_space;
  }
}

}  // namespace

BakedSky bake_sky(const Sky& sky) {
  const skylight::Atmosphere atmosphere(sky.haze * depth_per_haze);
  const skylight::Daylight daylight(atmosphere, skylight::to_spectrum(sky.ground_albedo));
  Image map(map_width, map_height);
  tbb::parallel_for(0U, map_height, [&](uint32_t y) { bake_row(sky, atmosphere, daylight, y, map); });
  return {.radiance = std::move(map),
          .sun_irradiance = sky.sun ? sun_irradiance(sky, atmosphere) : Rgb(0),
          .to_sun = direction_to_sun(sky)};
}

}  // namespace twinray
