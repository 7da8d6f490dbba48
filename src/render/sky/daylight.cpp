#include "render/sky/daylight.h"

#include <tbb/parallel_for.h>

namespace twinray::skylight {
namespace {

constexpr int scattering_orders = 24;

/// Steps of equal angle around the zenith, to one side of the sun.
constexpr std::array cos_azimuths{0.8660254f, 0.0f, -0.8660254f};

/// A cone of directions around the zenith.
struct Ring {
  float cosine;
  float weight;  ///< Its share of the sphere.
};

/// Closest around the horizon, where the light changes fastest.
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

/// The sun's cosine less the horizon's, at a point on the line of sight.
float rise_at(const View& view, float alignment, float distance, float height) {
  const float cos_sun =
      ((ground_radius + view.height) * view.cos_sun + distance * alignment) / (ground_radius + height);
  return cos_sun - cos_horizon(height);
}

}  // namespace

Daylight::Daylight(const Atmosphere& atmosphere, const Spectrum& ground_albedo) {
  tbb::parallel_for(0, beam_levels, [&](int level) {
    const float height = beam_.height_of(level);
    for (int column = 0; column < LightTable::column_count; ++column) {
      const float cosine = min(cos_horizon(height) + max(LightTable::rise_of(column), 0.0f), 1.0f);
      beam_.at(level, column) = atmosphere.beam_transmittance(height, cosine);
    }
  });

  std::vector<Gathered> gathered(ground + 1);
  tbb::parallel_for(0, ground + 1,
                    [&](int receiver) { gathered[receiver] = gather(receiver, atmosphere, ground_albedo); });

  tbb::parallel_for(0, LightTable::column_count, [&](int column) {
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

Glow Daylight::glow(const Sight& sight, const View& view) const {
  const float alignment = view.alignment();
  Glow glow;
  for (const Step& step : sight.steps) {
    const float rise = rise_at(view, alignment, step.distance, step.height);
    const Spectrum beam = beam_at(step.height, rise);
    const Spectrum diffuse = diffuse_.at(diffuse_.level_of(step.height), LightTable::column_of(rise));
    glow.air += step.air * beam;
    glow.peak += step.peak * beam;
    glow.even += step.even * beam * even_phase + (step.air + step.even) * diffuse;
  }
  if (sight.ground_distance) {
    const float rise = rise_at(view, alignment, *sight.ground_distance, 0);
    const Spectrum diffuse = LightTable::column_of(rise).blend([&](int column) { return on_ground_[column]; });
    glow.ground = sight.transmittance * (beam_at(0, rise) * (max(rise, 0.0f) * inv_pi) + diffuse);
  }
  return glow;
}

Spectrum Daylight::beam_at(float height, float rise) const {
  constexpr float penumbra = 0.0093f;  // The sun's diameter in radians.
  const float visible = clamp(0.5f + rise * (1 / penumbra), 0.0f, 1.0f);
  if (visible == 0) return {};
  return beam_.at(beam_.level_of(height), LightTable::column_of(rise)) * visible;
}

Daylight::Gathered Daylight::gather(int receiver, const Atmosphere& atmosphere, const Spectrum& ground_albedo) const {
  constexpr int step_count = 20;
  const float height = receiver == ground ? 0 : diffuse_.height_of(receiver);
  Gathered gathered;
  for (const Ring& ring : rings_at(height)) {
    const float weight = receiver == ground ? 4 * max(ring.cosine, 0.0f) * ring.weight : ring.weight;
    const Sight sight = atmosphere.look(height, ring.cosine, step_count);

    for (const Step& step : sight.steps) {
      const Between level = diffuse_.level_of(step.height);
      gathered.from_others[level.first] += (step.air + step.even) * (weight * (1 - level.fraction));
      gathered.from_others[level.first + 1] += (step.air + step.even) * (weight * level.fraction);
    }
    if (sight.ground_distance) gathered.from_others[ground] += sight.transmittance * ground_albedo * weight;

    for (int column = 0; column < LightTable::column_count; ++column) {
      const float cos_sun = min(cos_horizon(height) + LightTable::rise_of(column), 1.0f);
      for (const float cos_azimuth : cos_azimuths) {
        gathered.from_beam[column] += first_bounce(sight, {height, ring.cosine, cos_sun, cos_azimuth}, ground_albedo) *
                                      (weight / cos_azimuths.size());
      }
    }
  }
  return gathered;
}

Spectrum Daylight::first_bounce(const Sight& sight, const View& view, const Spectrum& ground_albedo) const {
  const float alignment = view.alignment();
  const float phase = air_phase(alignment);
  Spectrum radiance;
  for (const Step& step : sight.steps) {
    const Spectrum beam = beam_at(step.height, rise_at(view, alignment, step.distance, step.height));
    radiance += (step.air * phase + step.even * even_phase) * beam;
  }
  if (sight.ground_distance) {
    const float rise = rise_at(view, alignment, *sight.ground_distance, 0);
    radiance += sight.transmittance * ground_albedo * beam_at(0, rise) * (max(rise, 0.0f) * inv_pi);
  }
  return radiance;
}

}  // namespace twinray::skylight
