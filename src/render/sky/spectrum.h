#pragma once

#include <array>

#include "base/math/vector.h"

// The sky is computed spectrally. Along the horizon light is filtered so strongly that three wavelengths would give the
// wrong colour.

namespace twinray::skylight {

inline constexpr int band_count = 8;

/// The middle of a band, in nanometres.
constexpr float wavelength_of(int band) { return 420 + 35 * static_cast<float>(band); }

struct Spectrum {
  std::array<float, band_count> bands{};

  /// Makes a spectrum by calling value_of(band) for each band.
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

/// Converts to linear RGB, so that a flat spectrum of 1 is (1, 1, 1). A colour outside the gamut has a negative
/// channel.
Rgb to_rgb(const Spectrum& spectrum);

/// Converts a reflectance to a spectrum of three constant pieces, so that it stays between 0 and 1. The colour is
/// approximate, but exact for greys.
Spectrum to_spectrum(Rgb reflectance);

}  // namespace twinray::skylight
