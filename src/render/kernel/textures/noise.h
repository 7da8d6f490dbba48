#pragma once

#include "base/math/bits.h"
#include "base/math/vector.h"

namespace twinray::kernel {

// Procedural patterns in space. Their features are about a unit in size.

/// A point as the corner of its unit cube and its place within that.
struct LatticePoint {
  UVec3 corner{0};
  Vec3 within{0};

  TWINRAY_HD explicit LatticePoint(Vec3 point) {
    TWINRAY_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float value = clamp(point[axis], -0x1p30f, 0x1p30f);
      corner[axis] = static_cast<uint32_t>(static_cast<int>(floor(value)));
      within[axis] = value - floor(value);
    }
  }

  TWINRAY_HD uint32_t hash_at(UVec3 offset, uint32_t seed) const {
    const UVec3 cell = corner + offset;
    return mix_bits(mix_bits(mix_bits(cell.x + seed * 0x9e3779b9U) + cell.y) + cell.z);
  }
};

/// Gradient noise (Perlin, "Improving Noise", 2002), from about -1 to 1 with a mean of 0.
TWINRAY_HD float gradient_noise(Vec3 point, uint32_t seed) {
  const LatticePoint lattice(point);
  const Vec3 fade =
      each_channel(lattice.within, [](float t) { return square(t) * t * fma(t, fma(t, 6.0f, -15.0f), 10.0f); });
  const auto corner = [&](uint32_t x, uint32_t y, uint32_t z) {
    // The gradient points to the middle of one of a cube's twelve edges.
    const uint32_t bits = lattice.hash_at({x, y, z}, seed);
    const Vec3 offset = lattice.within - Vec3(x, y, z);
    const uint32_t unused_axis = (bits >> 2) % 3;
    const float first = unused_axis == 0 ? offset.y : offset.x;
    const float second = unused_axis == 2 ? offset.y : offset.z;
    return ((bits & 1) != 0 ? -first : first) + ((bits & 2) != 0 ? -second : second);
  };
  const auto row = [&](uint32_t y, uint32_t z) { return interpolate(corner(0, y, z), corner(1, y, z), fade.x); };
  return interpolate(interpolate(row(0, 0), row(1, 0), fade.y), interpolate(row(0, 1), row(1, 1), fade.y), fade.z);
}

struct Octaves {
  uint32_t count;
  float gain;        ///< The amplitude of each over that of the last.
  float lacunarity;  ///< The same for the frequency.
  bool is_turbulent;
};

/// A weighted mean of octaves of noise, from 0 to 1: fractional Brownian motion (fBm), or turbulence, which takes the
/// magnitude of each.
TWINRAY_HD_SHARED float fractal_noise(Vec3 point, Octaves octaves, uint32_t seed) {
  float total = 0;
  float weights = 0;
  float weight = 1;
  for (uint32_t octave = 0; octave < octaves.count; ++octave) {
    const float noise = gradient_noise(point, seed + 16 * octave);
    total = fma(weight, octaves.is_turbulent ? abs(noise) : fma(noise, 0.5f, 0.5f), total);
    weights += weight;
    weight *= octaves.gain;
    point *= octaves.lacunarity;
  }
  return clamp(total / weights, 0.0f, 1.0f);
}

/// Three numbers from 0 to 1.
TWINRAY_HD Vec3 vector_of_bits(uint32_t bits) {
  return (Vec3(bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023) + 0.5f) / 1024.0f;
}

/// Worley's cellular pattern (1996), with one site in each unit cube.
struct VoronoiCell {
  float distance;  ///< To the nearest site.
  float edge;      ///< To the nearest border between cells, if that was asked for.
  Rgb color;       ///< Random for each cell.
};

TWINRAY_HD_SHARED VoronoiCell voronoi_at(Vec3 point, float randomness, bool wants_edge) {
  const LatticePoint lattice(point);
  const auto bits_of = [&](uint32_t neighbour) {
    return lattice.hash_at(UVec3(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1U, 0);
  };
  const auto to_site = [&](uint32_t neighbour) {
    const UVec3 cube(neighbour % 3, neighbour / 3 % 3, neighbour / 9);
    return multiply_add(vector_of_bits(bits_of(neighbour)) - 0.5f, randomness, Vec3(cube) - 0.5f - lattice.within);
  };
  uint32_t nearest = 0;
  Vec3 to_nearest(4);
  for (uint32_t neighbour = 0; neighbour < 27; ++neighbour) {
    const Vec3 offset = to_site(neighbour);
    if (length_squared(offset) >= length_squared(to_nearest)) continue;
    nearest = neighbour;
    to_nearest = offset;
  }
  float edge = 4;
  for (uint32_t neighbour = 0; wants_edge && neighbour < 27; ++neighbour) {
    const Vec3 offset = to_site(neighbour);
    if (neighbour != nearest) edge = min(dot((offset + to_nearest) * 0.5f, normalize(offset - to_nearest)), edge);
  }
  return {length(to_nearest), edge, vector_of_bits(mix_bits(bits_of(nearest)))};
}

}  // namespace twinray::kernel
