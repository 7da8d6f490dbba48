#pragma once

#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// Of a parameter that is a number, a colour, or a spectrum by samples, name or file.
Rgb read_color(const Statement& statement, std::string_view name, Rgb fallback, const Document& document);

/// The same for a light's, where a spectrum has a luminance of 1. The fallback is white.
Rgb read_emission(const Statement& statement, std::string_view name, const Document& document);

}  // namespace twinray::io::pbrt
