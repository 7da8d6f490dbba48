#include "render/sky/atmosphere.h"

#include "base/math/portable.h"

// The coefficients and profiles are those of Eric Bruneton's reference implementation of "Precomputed Atmospheric
// Scattering" (github.com/ebruneton/precomputed_atmospheric_scattering, atmosphere/demo/demo.cc). His haze is grey and
// has one lobe; ours scatters in inverse proportion to wavelength, as fine dust does, and has an even part.

namespace twinray::skylight {
namespace {

constexpr float air_scattering_at_one_micron = 1.24062e-3f;
constexpr float air_scale_height = 8;

constexpr float haze_scale_height = 1.2f;
constexpr float haze_albedo = 0.9f;
constexpr float peak_asymmetry = 0.8f;
constexpr float peak_albedo = 0.85f * haze_albedo;
constexpr float isotropic_albedo = haze_albedo - peak_albedo;

/// The absorption cross-section of ozone in square metres, at 233 K, as measured at the University of Bremen.
constexpr Spectrum ozone_cross_section{
    {4.14e-27f, 2.316e-26f, 8.38e-26f, 2.139e-25f, 3.88e-25f, 4.701e-25f, 3.48e-25f, 1.852e-25f}};
constexpr float ozone_molecules_per_square_metre = 300 * 2.687e20f;  // 300 Dobson units
constexpr float ozone_middle_height = 25;
constexpr float ozone_half_thickness = 15;

/// Returns the densities of air, haze and ozone at a height, each relative to its own maximum.
Vec3 densities_at(float height) {
  return {portable::exp(-height / air_scale_height), portable::exp(-height / haze_scale_height),
          max(1 - abs(height - ozone_middle_height) / ozone_half_thickness, 0.0f)};
}

/// A ray from its start to the ground or to space. It uses doubles, since heights are small beside the planet's radius.
class AtmosphereRay {
 public:
  AtmosphereRay(float height, float cosine, bool meets_ground) {
    const double radius = double{ground_radius} + height;
    closest_distance_ = -radius * cosine;
    closest_radius_squared_ = square(radius) - square(closest_distance_);
    const double end_radius = meets_ground ? ground_radius : ground_radius + atmosphere_height;
    const double half_chord = sqrt(max(square(end_radius) - closest_radius_squared_, 0.0));
    length_ = max(closest_distance_ + (meets_ground ? -half_chord : half_chord), 0.0);
  }

  float length() const { return static_cast<float>(length_); }

  /// Calls visit(distance, height, column densities) for each step in order. Steps are shortest where the ray is
  /// lowest.
  void march(int step_count, auto visit) const {
    const double lowest = clamp(closest_distance_, 0.0, length_);
    const double first = -sqrt(lowest);
    const double stride = (sqrt(length_ - lowest) - first) / step_count;
    for (int step = 0; step < step_count; ++step) {
      const double root = first + (step + 0.5) * stride;
      const double distance = lowest + root * abs(root);
      const double radius = sqrt(closest_radius_squared_ + square(distance - closest_distance_));
      const auto height = static_cast<float>(max(radius - ground_radius, 0.0));
      visit(static_cast<float>(distance), height, densities_at(height) * static_cast<float>(2 * abs(root) * stride));
    }
  }

 private:
  double closest_distance_;  ///< The distance along the line to its closest point to the planet's centre.
  double closest_radius_squared_;
  double length_;
};

Vec3 columns_towards_space(float height, float cosine) {
  Vec3 total(0);
  AtmosphereRay(height, cosine, false).march(48, [&](float, float, Vec3 columns) { total += columns; });
  return total;
}

Spectrum transmittance_of(const Spectrum& depth) {
  return Spectrum::from([&](int band) { return portable::exp(-depth[band]); });
}

/// Integrates transmittance along a ray, a step at a time.
class TransmittanceIntegrator {
 public:
  /// Crosses a homogeneous step of this optical depth, and returns the mean transmittance from the ray's start to the
  /// points within the step.
  Spectrum advance(const Spectrum& depth) {
    const Spectrum through = transmittance_of(depth);
    const Spectrum mean = so_far_ * Spectrum::from([&](int band) {
                            return depth[band] < 0.01f ? 1 - depth[band] / 2 : (1 - through[band]) / depth[band];
                          });
    so_far_ = so_far_ * through;
    return mean;
  }

  const Spectrum& so_far() const { return so_far_; }

 private:
  Spectrum so_far_ = Spectrum::flat(1);
};

}  // namespace

float cos_horizon(float height) { return -sqrt(height * (2 * ground_radius + height)) / (ground_radius + height); }

float air_phase(float cosine) { return 0.75f * isotropic_phase * (1 + square(cosine)); }

float peak_phase(float cosine) {  // The Henyey-Greenstein phase function.
  const float base = 1 + square(peak_asymmetry) - 2 * peak_asymmetry * cosine;
  return isotropic_phase * (1 - square(peak_asymmetry)) / (base * sqrt(base));
}

Atmosphere::Atmosphere(float haze_depth)
    : air_(Spectrum::from(
          [](int band) { return air_scattering_at_one_micron * square(square(1000 / wavelength_of(band))); })),
      haze_(Spectrum::from([&](int band) { return haze_depth / haze_scale_height * 550 / wavelength_of(band); })),
      ozone_(ozone_cross_section * (ozone_molecules_per_square_metre / ozone_half_thickness)) {}

RayMarch Atmosphere::march_ray(float height, float cosine, int step_count) const {
  const bool meets_ground = cosine < cos_horizon(height);
  const AtmosphereRay ray(height, cosine, meets_ground);
  RayMarch march;
  march.steps.reserve(step_count);
  TransmittanceIntegrator beam;
  // The peak uses the direct transmittance, so that light which it scatters several times is counted only at the last.
  TransmittanceIntegrator direct;
  ray.march(step_count, [&](float distance, float step_height, Vec3 columns) {
    const Spectrum of_beam = beam.advance(beam_depth(columns));
    march.steps.push_back({.distance = distance,
                           .height = step_height,
                           .air = of_beam * air_ * columns.x,
                           .peak = direct.advance(direct_depth(columns)) * haze_ * (peak_albedo * columns.y),
                           .isotropic = of_beam * haze_ * (isotropic_albedo * columns.y)});
  });
  if (meets_ground) march.ground_distance = ray.length();
  march.transmittance = beam.so_far();
  return march;
}

Spectrum Atmosphere::direct_transmittance(float height, float cosine) const {
  return transmittance_of(direct_depth(columns_towards_space(height, cosine)));
}

Spectrum Atmosphere::beam_transmittance(float height, float cosine) const {
  return transmittance_of(beam_depth(columns_towards_space(height, cosine)));
}

Spectrum Atmosphere::direct_depth(Vec3 columns) const {
  return air_ * columns.x + haze_ * columns.y + ozone_ * columns.z;
}

Spectrum Atmosphere::beam_depth(Vec3 columns) const { return direct_depth(columns * Vec3(1, 1 - peak_albedo, 1)); }

}  // namespace twinray::skylight
