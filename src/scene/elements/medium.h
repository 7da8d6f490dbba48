#pragma once

#include "base/field.h"

namespace twinray {

/// Fog, smoke or what colours a liquid, the same throughout. The coefficients are per metre.
struct Medium {
  Rgb absorption{0};
  Rgb scattering{0};
  float anisotropy = 0;  ///< Henyey and Greenstein's g: above 0, light goes mostly on.

  static constexpr auto fields() {
    return std::tuple{Field{"absorption", &Medium::absorption, Range{0, 1e9}, Quantity::color},
                      Field{"scattering", &Medium::scattering, Range{0, 1e9}, Quantity::color},
                      Field{"anisotropy", &Medium::anisotropy, Range{-1, 1, true}}};
  }

  bool operator==(const Medium&) const = default;
};

}  // namespace twinray
