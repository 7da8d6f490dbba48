#pragma once

#include "base/math/bits.h"
#include "base/math/vector.h"

namespace twinray::kernel {

// Procedural patterns in space. Their features are about a unit in size. Their hashes, gradients and offsets are those
// that Blender uses, so that its materials keep their patterns.

/// Jenkins's lookup3 hash (2006) of two to four words, with the seed 13.
template <int count>
TWINRAY_HD uint32_t lookup3(uint32_t x, uint32_t y, uint32_t z = 0, uint32_t w = 0) {
  const auto rotated = [](uint32_t bits, int places) { return bits << places | bits >> (32 - places); };
  constexpr uint32_t start = 0xdeadbeefU + 4 * count + 13;
  uint32_t state[3] = {start + x, start + y, start + z};
  if constexpr (count == 4) {
    const auto stir = [&](int word, int places) {
      uint32_t& source = state[(word + 2) % 3];
      state[word] = (state[word] - source) ^ rotated(source, places);
      source += state[(word + 1) % 3];
    };
    stir(0, 4), stir(1, 6), stir(2, 8), stir(0, 16), stir(1, 19), stir(2, 4);
    state[0] += w;
  }
  const auto finish = [&](int word, int places) {
    const uint32_t source = state[(word + 2) % 3];
    state[word] = (state[word] ^ source) - rotated(source, places);
  };
  finish(2, 14), finish(0, 11), finish(1, 25), finish(2, 16), finish(0, 4), finish(1, 14), finish(2, 24);
  return state[2];
}

TWINRAY_HD float fraction_of_bits(uint32_t bits) { return static_cast<float>(bits) * 0x1p-32f; }

/// A step to a distant part of a pattern, which serves as another pattern.
TWINRAY_HD Vec3 offset_for_seed(float seed) {
  const auto along = [&](float axis) {
    return fraction_of_bits(lookup3<2>(bit_cast<uint32_t>(seed), bit_cast<uint32_t>(axis)));
  };
  return Vec3(along(0), along(1), along(2)) * 100.0f + 100.0f;
}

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
};

/// Gradient noise (Perlin, "Improving Noise", 2002), from about -1 to 1 with a mean of 0.
TWINRAY_HD float gradient_noise(Vec3 point) {
  const LatticePoint lattice(point);
  const Vec3 fade =
      each_channel(lattice.within, [](float t) { return square(t) * t * fma(t, fma(t, 6.0f, -15.0f), 10.0f); });
  const auto corner = [&](uint32_t x, uint32_t y, uint32_t z) {
    // The gradient points to the middle of one of a cube's twelve edges, four of which are taken twice as often.
    const uint32_t bits = lookup3<3>(lattice.corner.x + x, lattice.corner.y + y, lattice.corner.z + z) & 15;
    const Vec3 offset = lattice.within - Vec3(x, y, z);
    const float first = bits < 8 ? offset.x : offset.y;
    const float second = bits < 4 ? offset.y : ((bits & 13) == 12 ? offset.x : offset.z);
    return ((bits & 1) != 0 ? -first : first) + ((bits & 2) != 0 ? -second : second);
  };
  const auto row = [&](uint32_t y, uint32_t z) { return interpolate(corner(0, y, z), corner(1, y, z), fade.x); };
  return 0.982f *
         interpolate(interpolate(row(0, 0), row(1, 0), fade.y), interpolate(row(0, 1), row(1, 1), fade.y), fade.z);
}

struct Octaves {
  uint32_t count;
  float gain;        ///< The amplitude of each over that of the last.
  float lacunarity;  ///< The same for the frequency.
  bool is_turbulent;
};

/// A weighted mean of octaves of noise, from 0 to 1: fractional Brownian motion (fBm), or turbulence, which takes the
/// magnitude of each.
TWINRAY_HD_SHARED float fractal_noise(Vec3 point, Octaves octaves) {
  float total = 0;
  float weights = 0;
  float weight = 1;
  for (uint32_t octave = 0; octave < octaves.count; ++octave) {
    const float noise = gradient_noise(point);
    total = fma(weight, octaves.is_turbulent ? abs(noise) : fma(noise, 0.5f, 0.5f), total);
    weights += weight;
    weight *= octaves.gain;
    point *= octaves.lacunarity;
  }
  return clamp(total / weights, 0.0f, 1.0f);
}

/// Three numbers from 0 to 1 for a unit cube.
TWINRAY_HD_SHARED Vec3 random_for_cube(UVec3 corner) {
  const auto word = [&](int axis) { return bit_cast<uint32_t>(static_cast<float>(static_cast<int>(corner[axis]))); };
  const auto further = [&](float seed) {
    return fraction_of_bits(lookup3<4>(word(0), word(1), word(2), bit_cast<uint32_t>(seed)));
  };
  return {fraction_of_bits(lookup3<3>(word(0), word(1), word(2))), further(1), further(2)};
}

/// Worley's cellular pattern (1996), with one site in each unit cube.
struct VoronoiCell {
  float distance;  ///< To the nearest site.
  float edge;      ///< To the nearest border between cells, if that was asked for.
  Rgb color;       ///< Random for each cell.
};

TWINRAY_HD_SHARED VoronoiCell voronoi_at(Vec3 point, float randomness, bool wants_edge) {
  const LatticePoint lattice(point);
  const auto cube_of = [](uint32_t neighbour) { return UVec3(neighbour % 3, neighbour / 3 % 3, neighbour / 9); };
  const auto random_of = [&](uint32_t neighbour) { return random_for_cube(lattice.corner + cube_of(neighbour) - 1U); };
  const auto to_site = [&](uint32_t neighbour) {
    return multiply_add(random_of(neighbour), randomness, Vec3(cube_of(neighbour)) - 1.0f - lattice.within);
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
  return {length(to_nearest), edge, random_of(nearest)};
}

}  // namespace twinray::kernel
