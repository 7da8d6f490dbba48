#include "scene/io/formats/mitsuba/sky.h"

#include <fmt/format.h>

#include <chrono>

#include "scene/io/formats/mitsuba/textures.h"
#include "scene/io/formats/mitsuba/transform.h"

namespace twinray::io::mitsuba {
namespace {

/// With this factor, our sky and sun light the ground as Mitsuba 3.9's do, within 12% for a sun from 20 to 70 degrees
/// up.
constexpr float mitsuba_per_ours = 0.43f;

/// Returns the direction to the sun as east, up and south, by the Astronomical Almanac's formulas of low precision.
DVec3 sun_direction_from_date(const Element& emitter) {
  using namespace std::chrono;  // NOLINT(google-build-using-namespace)
  const auto whole = [&](std::string_view name, int fallback, const Range& range) {
    return static_cast<int>(emitter.integer_or(name, fallback, range));
  };
  const year its_year(whole("year", 2010, {1, 9999}));
  const int its_month = whole("month", 7, {1, 12});
  const sys_days date = its_year / its_month / whole("day", 10, {1, 31});
  double hours = emitter.number_or("hour", 15);
  for (const auto& [name, fallback, factor] :
       {std::tuple{"minute", 0, 1 / 60.0}, {"second", 0, 1 / 3600.0}, {"timezone", 9, -1}}) {
    hours += emitter.number_or(name, fallback) * factor;
  }
  const double since_2000 = static_cast<double>((date - sys_days(year(2000) / 1 / 1)).count()) + (hours - 12) / 24;

  const auto sine = [](double angle) { return portable::sin_cos_degrees(angle).sine; };
  const double anomaly = 357.528 + 0.9856003 * since_2000;
  const double along_ecliptic = 280.46 + 0.9856474 * since_2000 + 1.915 * sine(anomaly) + 0.02 * sine(2 * anomaly);
  const double sidereal_angle = 280.46061837 + 360.98564736629 * since_2000 + emitter.number_or("longitude", 139.6917);

  // This rotates from the frame with the equinox at +X and the pole at +Z, to that with the observer's zenith at +X,
  // east at +Y and north at +Z.
  const DVec3 sun = (Affine::rotation({0, 1, 0}, emitter.number_or("latitude", 35.6894)) *
                     Affine::rotation({0, 0, 1}, -sidereal_angle) * Affine::rotation({1, 0, 0}, 23.439) *
                     Affine::rotation({0, 0, 1}, along_ecliptic))
                        .linear[0];
  return {sun.y, sun.x, -sun.z};
}

/// Returns roughly the irradiance of the sunlight that the atmosphere lets through.
Rgb irradiance_under(const Sky& sky, double sine_of_elevation) {
  if (sine_of_elevation <= 0) return Rgb(0);
  const Rgb depth = (Rgb(0.06f, 0.11f, 0.22f) + 0.05f * sky.haze) / static_cast<float>(sine_of_elevation + 0.03);
  return 4.0f * Rgb(portable::exp(-depth.x), portable::exp(-depth.y), portable::exp(-depth.z));
}

}  // namespace

Daylight read_daylight(const Element& emitter) {
  emitter.warn(fmt::format("{} is drawn with our own model of the sky", emitter.describe()));
  emitter.accept({"resolution"});
  const Affine world_from_sky = read_to_world(emitter) * Affine::rotation({1, 0, 0}, emitter.is_legacy() ? 0 : 90);

  DVec3 to_sun(0);
  if (const auto given = emitter.property("sun_direction")) {
    to_sun = glm::normalize(given->vector() * world_from_sky.linear);
    if (!is_finite(Vec3(to_sun))) given->fail("\"sun_direction\" must not be zero");
  } else {
    to_sun = sun_direction_from_date(emitter);
    if (!emitter.is_legacy()) to_sun = {to_sun.z, to_sun.y, to_sun.x};  // In newer files +X is south, and +Y west.
  }

  const double scale = emitter.number_or("scale", 1) * mitsuba_per_ours;
  const auto sun_scale = static_cast<float>(emitter.type() == "sky" ? 0 : scale * emitter.number_or("sun_scale", 1));
  const auto sky_scale = static_cast<float>(emitter.type() == "sun" ? 0 : scale * emitter.number_or("sky_scale", 1));
  const Sky sky{
      .sun_elevation = static_cast<float>(90 - portable::acos(clamp(to_sun.y, -1.0, 1.0)) * degrees_per_radian),
      .sun_azimuth = static_cast<float>(portable::atan2(to_sun.x, -to_sun.z) * degrees_per_radian),
      .haze = static_cast<float>(clamp(emitter.number_or("turbidity", 3) - 1, 0.0, 20.0)),
      .ground_albedo = min(read_constant_color(emitter, "albedo", Rgb(0.3f)), Rgb(1)),
      .sun = sun_scale == sky_scale,
      .sun_angle =
          static_cast<float>(emitter.number_or("sun_aperture", 0.533 * emitter.number_or("sun_radius_scale", 1)))};

  Daylight daylight;
  if (sky_scale != 0)
    daylight.sky = emitter.checked(
        Environment{.strength = sky_scale, .sky = sky, .orientation = euler_angles_of(world_from_sky.linear)});
  if (sun_scale != 0 && !sky.sun) {
    daylight.sun = {irradiance_under(sky, to_sun.y) * sun_scale, world_from_sky.linear * -to_sun, sky.sun_angle};
  }
  return daylight;
}

}  // namespace twinray::io::mitsuba
