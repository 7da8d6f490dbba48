#pragma once

#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// Reads a parameter that is a number, a colour, or a spectrum given by samples, by name or by file.
Rgb read_color(const Statement& statement, std::string_view name, Rgb fallback, const Document& document);

/// Reads a light's colour as read_color() would, except that a spectrum is normalised to a luminance of 1. The fallback
/// is white.
Rgb read_emission(const Statement& statement, std::string_view name, const Document& document);

struct Refraction {
  float ior;
  float dispersion = 0;  ///< As in Dielectric.
};

/// Reads "eta", which may be a spectrum.
Refraction read_ior(const Statement& statement, float fallback, const Document& document);

}  // namespace twinray::io::pbrt
