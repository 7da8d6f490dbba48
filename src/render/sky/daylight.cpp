#include "render/sky/daylight.h"

#include <tbb/parallel_for.h>

namespace twinray::skylight {
namespace {

constexpr int scattering_orders = 24;

/// The cosines of evenly spaced azimuths, on one side of the sun only since the sky is symmetric.
constexpr std::array cos_azimuths{0.8660254f, 0.0f, -0.8660254f};

/// The directions at one angle from the zenith, as a node of a quadrature rule.
struct Ring {
  float cosine;
  float weight;  ///< The fraction of the sphere that the ring stands for.
};

/// Returns rings that cover the sphere. They are densest around the horizon, where the light changes fastest.
std::vector<Ring> rings_at(float height) {
  constexpr int rings_a_side = 8;
  const float horizon = cos_horizon(height);
  std::vector<Ring> rings;
  for (const float pole : {-1.0f, 1.0f}) {
    for (int ring = 0; ring < rings_a_side; ++ring) {
      const float root = (static_cast<float>(ring) + 0.5f) / rings_a_side;
      rings.push_back({horizon + (pole - horizon) * square(root), abs(pole - horizon) * root / rings_a_side});
    }
  }
  return rings;
}

/// Returns the sun's rise (see SpectrumLut) at a point along the view ray.
float rise_at(const ViewRay& view, float cos_to_sun, float distance, float height) {
  const float cos_sun =
      ((ground_radius + view.height) * view.cos_sun + distance * cos_to_sun) / (ground_radius + height);
  return cos_sun - cos_horizon(height);
}

}  // namespace

Daylight::Daylight(const Atmosphere& atmosphere, const Spectrum& ground_albedo) {
  tbb::parallel_for(0, beam_levels, [&](int level) {
    const float height = beam_.height_of(level);
    for (int column = 0; column < SpectrumLut::column_count; ++column) {
      const float cosine = min(cos_horizon(height) + max(SpectrumLut::rise_of(column), 0.0f), 1.0f);
      beam_.at(level, column) = atmosphere.beam_transmittance(height, cosine);
    }
  });

  std::vector<Gathered> gathered(ground + 1);
  tbb::parallel_for(0, ground + 1,
                    [&](int receiver) { gathered[receiver] = gather(receiver, atmosphere, ground_albedo); });

  tbb::parallel_for(0, SpectrumLut::column_count, [&](int column) {
    Receivers light;
    for (int order = 0; order < scattering_orders; ++order) {
      for (int receiver = 0; receiver <= ground; ++receiver) {
        Spectrum total = gathered[receiver].from_beam[column];
        for (int other = 0; other <= ground; ++other) total += gathered[receiver].from_others[other] * light[other];
        light[receiver] = total;
      }
    }
    for (int level = 0; level < diffuse_levels; ++level) diffuse_.at(level, column) = light[level];
    on_ground_[column] = light[ground];
  });
}

InScattering Daylight::in_scattering(const RayMarch& march, const ViewRay& view) const {
  const float cos_to_sun = view.cos_to_sun();
  InScattering scattered;
  for (const MarchStep& step : march.steps) {
    const float rise = rise_at(view, cos_to_sun, step.distance, step.height);
    const Spectrum beam = beam_at(step.height, rise);
    const Spectrum diffuse = diffuse_.at(diffuse_.level_of(step.height), SpectrumLut::column_of(rise));
    scattered.air += step.air * beam;
    scattered.peak += step.peak * beam;
    scattered.isotropic += step.isotropic * beam * isotropic_phase + (step.air + step.isotropic) * diffuse;
  }
  if (march.ground_distance) {
    const float rise = rise_at(view, cos_to_sun, *march.ground_distance, 0);
    const Spectrum diffuse = SpectrumLut::column_of(rise).blend([&](int column) { return on_ground_[column]; });
    scattered.ground = march.transmittance * (beam_at(0, rise) * (max(rise, 0.0f) * inv_pi) + diffuse);
  }
  return scattered;
}

Spectrum Daylight::beam_at(float height, float rise) const {
  constexpr float penumbra = 0.0093f;  // The sun's diameter in radians.
  const float visible = clamp(0.5f + rise * (1 / penumbra), 0.0f, 1.0f);
  if (visible == 0) return {};
  return beam_.at(beam_.level_of(height), SpectrumLut::column_of(rise)) * visible;
}

Daylight::Gathered Daylight::gather(int receiver, const Atmosphere& atmosphere, const Spectrum& ground_albedo) const {
  constexpr int step_count = 20;
  const float height = receiver == ground ? 0 : diffuse_.height_of(receiver);
  Gathered gathered;
  for (const Ring& ring : rings_at(height)) {
    const float weight = receiver == ground ? 4 * max(ring.cosine, 0.0f) * ring.weight : ring.weight;
    const RayMarch march = atmosphere.march_ray(height, ring.cosine, step_count);

    for (const MarchStep& step : march.steps) {
      const LutPosition level = diffuse_.level_of(step.height);
      gathered.from_others[level.first] += (step.air + step.isotropic) * (weight * (1 - level.fraction));
      gathered.from_others[level.first + 1] += (step.air + step.isotropic) * (weight * level.fraction);
    }
    if (march.ground_distance) gathered.from_others[ground] += march.transmittance * ground_albedo * weight;

    for (int column = 0; column < SpectrumLut::column_count; ++column) {
      const float cos_sun = min(cos_horizon(height) + SpectrumLut::rise_of(column), 1.0f);
      for (const float cos_azimuth : cos_azimuths) {
        gathered.from_beam[column] += first_bounce(march, {height, ring.cosine, cos_sun, cos_azimuth}, ground_albedo) *
                                      (weight / cos_azimuths.size());
      }
    }
  }
  return gathered;
}

Spectrum Daylight::first_bounce(const RayMarch& march, const ViewRay& view, const Spectrum& ground_albedo) const {
  const float cos_to_sun = view.cos_to_sun();
  const float phase = air_phase(cos_to_sun);
  Spectrum radiance;
  for (const MarchStep& step : march.steps) {
    const Spectrum beam = beam_at(step.height, rise_at(view, cos_to_sun, step.distance, step.height));
    radiance += (step.air * phase + step.isotropic * isotropic_phase) * beam;
  }
  if (march.ground_distance) {
    const float rise = rise_at(view, cos_to_sun, *march.ground_distance, 0);
    radiance += march.transmittance * ground_albedo * beam_at(0, rise) * (max(rise, 0.0f) * inv_pi);
  }
  return radiance;
}

}  // namespace twinray::skylight
