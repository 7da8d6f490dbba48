#pragma once

#include <span>
#include <vector>

#include "base/math/vector.h"
#include "scene/io/common/file_access.h"
#include "scene/io/common/source_file.h"

// Spectra as linear Rec. 709 colours. What lies outside the gamut is clipped.

namespace twinray::io {

/// A function of wavelength in nanometres: straight between its samples, and 0 beyond them.
class Spectrum {
 public:
  /// From a wavelength, its value, the next wavelength, and so on. Throws InputError unless the wavelengths ascend.
  explicit Spectrum(std::span<const double> pairs);

  /// From a file of such numbers.
  static Spectrum read(const std::filesystem::path& path, FileAccess& access);

  /// Planck's law, in watts per square metre, steradian and nanometre.
  static Spectrum of_blackbody(double kelvins);

  double at(double wavelength) const;

  /// A flat spectrum of 1 has a luminance of 1, and is a little red, as it is beside daylight.
  Rgb as_light() const;

  /// A flat spectrum is grey. It also serves for indices of refraction and for coefficients.
  Rgb as_reflectance() const;

 private:
  std::vector<glm::dvec2> samples_;
};

}  // namespace twinray::io
