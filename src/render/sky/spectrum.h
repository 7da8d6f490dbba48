#pragma once

#include <array>

#include "base/math/vector.h"

// The sky is computed in bands of wavelength. Along the horizon light is filtered so strongly that three
// wavelengths would not stand for its colour.

namespace twinray::skylight {

inline constexpr int band_count = 8;

/// The middle of a band, in nanometres.
constexpr float wavelength_of(int band) { return 420 + 35 * static_cast<float>(band); }

struct Spectrum {
  std::array<float, band_count> bands{};

  /// From value_of(band).
  static Spectrum from(auto value_of) {
    Spectrum spectrum;
    for (int band = 0; band < band_count; ++band) spectrum.bands[band] = value_of(band);
    return spectrum;
  }

  static Spectrum flat(float value) {
    return from([&](int) { return value; });
  }

  float operator[](int band) const { return bands[band]; }

  Spectrum operator+(const Spectrum& other) const {
    return from([&](int band) { return bands[band] + other[band]; });
  }

  Spectrum operator*(const Spectrum& other) const {
    return from([&](int band) { return bands[band] * other[band]; });
  }

  Spectrum operator*(float scale) const {
    return from([&](int band) { return bands[band] * scale; });
  }

  Spectrum& operator+=(const Spectrum& other) { return *this = *this + other; }
};

/// A flat spectrum of 1 is (1, 1, 1). A colour outside the gamut has a negative channel.
Rgb to_rgb(const Spectrum& spectrum);

/// Three steps, so that a reflectance stays between 0 and 1. The colour is close, and exact for greys.
Spectrum to_spectrum(Rgb reflectance);

}  // namespace twinray::skylight
