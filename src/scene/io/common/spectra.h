#pragma once

#include <span>
#include <vector>

#include "base/math/vector.h"
#include "scene/io/common/file_access.h"
#include "scene/io/common/source_file.h"

// The renderer works in RGB, so spectra are converted to linear Rec. 709 colours. What lies outside the gamut is
// clipped.

namespace twinray::io {

/// A piecewise linear function of wavelength in nanometres, which is 0 beyond its samples.
class Spectrum {
 public:
  /// Takes a wavelength, its value, the next wavelength, and so on. Throws InputError unless the wavelengths ascend.
  explicit Spectrum(std::span<const double> pairs);

  /// Reads a text file of alternating wavelengths and values.
  static Spectrum read(const std::filesystem::path& path, FileAccess& access);

  /// Returns the spectrum of Planck's law, in watts per square metre, steradian and nanometre.
  static Spectrum of_blackbody(double kelvins);

  double at(double wavelength) const;

  /// Converts an emission spectrum. A flat spectrum of 1 has a luminance of 1, and is slightly red, as it is beside
  /// daylight.
  Rgb as_light() const;

  /// Converts a reflectance spectrum, so that a flat one is grey. It also serves for indices of refraction and for the
  /// coefficients of media.
  Rgb as_reflectance() const;

 private:
  std::vector<glm::dvec2> samples_;
};

}  // namespace twinray::io
