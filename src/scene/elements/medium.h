#pragma once

#include "base/field.h"

namespace twinray {

/// A homogeneous participating medium, such as fog, smoke or a coloured liquid. The coefficients are per metre.
struct Medium {
  Rgb absorption{0};
  Rgb scattering{0};
  float anisotropy = 0;  ///< The Henyey-Greenstein parameter g. Above 0, light scatters mostly forward.

  static constexpr auto fields() {
    return std::tuple{Field{"absorption", &Medium::absorption, Range{0, 1e9}, Quantity::color},
                      Field{"scattering", &Medium::scattering, Range{0, 1e9}, Quantity::color},
                      Field{"anisotropy", &Medium::anisotropy, Range{-1, 1, true}}};
  }

  bool operator==(const Medium&) const = default;
};

}  // namespace twinray
