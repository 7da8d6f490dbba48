#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/math/vector.h"

namespace twinray {

enum class Metal : uint8_t {
  none,
  aluminium,
  chromium,
  copper,
  gold,
  iron,
  nickel,
  platinum,
  silver,
  titanium,
  beryllium,
  brass,
  iridium,
  lithium,
  mercury,
  molybdenum,
  rhodium,
  stainless_steel,
  tungsten
};

constexpr std::array<std::string_view, 19> names_of(Metal /*tag*/) {
  return {"none",     "aluminium",  "chromium", "copper",          "gold",    "iron",    "nickel",
          "platinum", "silver",     "titanium", "beryllium",       "brass",   "iridium", "lithium",
          "mercury",  "molybdenum", "rhodium",  "stainless_steel", "tungsten"};
}

/// The index of refraction eta + i k, relative to a vacuum.
struct ComplexIor {
  Rgb eta, k;
};

/// Returns a metal's index of refraction. Metal::none gives eta = 0 and k = 1, which reflects all light at every angle.
ComplexIor ior_of(Metal metal);

/// Finds a metal by its case-sensitive chemical formula: "Au", "Ag", "Cu", or "CuZn" for brass.
std::optional<Metal> metal_of_symbol(std::string_view symbol);

/// Finds the index of refraction for any formula that metal_of_symbol() knows, and for the other conductors that
/// Mitsuba and pbrt know by name, such as "CuO" or "Ni_palik".
std::optional<ComplexIor> ior_of_symbol(std::string_view symbol);

}  // namespace twinray
