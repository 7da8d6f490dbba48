#include "scene/metals.h"

namespace twinray {
namespace {

struct Entry {
  Metal metal;
  std::string_view symbol;
  ComplexIor ior;
};

constexpr std::array entries{
    // Measured spectra reduced to linear Rec. 709, as published with Benedikt Bitterli's renderer Tungsten
    // (github.com/tunabrain/tungsten, src/core/bsdfs/ComplexIorData.hpp). His scenes use the same values.
    Entry{Metal::aluminium, "Al", {{1.6575f, 0.8804f, 0.5212f}, {9.2239f, 6.2695f, 4.8370f}}},
    Entry{Metal::beryllium, "Be", {{4.1851f, 3.1851f, 2.7841f}, {3.8354f, 3.0101f, 2.8690f}}},
    Entry{Metal::chromium, "Cr", {{4.3697f, 2.9167f, 1.6547f}, {5.2064f, 4.2314f, 3.7549f}}},
    Entry{Metal::copper, "Cu", {{0.2004f, 0.9240f, 1.1022f}, {3.9129f, 2.4528f, 2.1422f}}},
    Entry{Metal::gold, "Au", {{0.1431f, 0.3750f, 1.4425f}, {3.9832f, 2.3857f, 1.6032f}}},
    Entry{Metal::iridium, "Ir", {{3.0864f, 2.0822f, 1.6179f}, {5.5922f, 4.0672f, 3.2673f}}},
    Entry{Metal::lithium, "Li", {{0.2658f, 0.1956f, 0.2209f}, {3.5402f, 2.3111f, 1.6686f}}},
    Entry{Metal::mercury, "Hg", {{2.3989f, 1.4400f, 0.9096f}, {6.3276f, 4.3719f, 3.4218f}}},
    Entry{Metal::molybdenum, "Mo", {{4.4837f, 3.5255f, 2.7761f}, {4.1111f, 3.4209f, 3.1506f}}},
    Entry{Metal::nickel, "Ni", {{2.3673f, 1.6634f, 1.4671f}, {4.4988f, 3.0502f, 2.3454f}}},
    Entry{Metal::rhodium, "Rh", {{2.5858f, 1.8602f, 1.5544f}, {6.7823f, 4.7030f, 3.9761f}}},
    Entry{Metal::silver, "Ag", {{0.1553f, 0.1167f, 0.1384f}, {4.8283f, 3.1222f, 2.1470f}}},
    Entry{Metal::tungsten, "W", {{4.3707f, 3.3003f, 2.9983f}, {3.5007f, 2.6049f, 2.2732f}}},

    // From Anton Palmqvist's database Physically Based, which draws on the spectra of refractiveindex.info
    // (github.com/AntonPalmqvist/physically-based-api, deploy/materials.json).
    Entry{Metal::brass, "CuZn", {{0.3410f, 0.5335f, 1.4275f}, {4.1409f, 2.6799f, 1.8754f}}},
    Entry{Metal::iron, "Fe", {{2.7347f, 2.9419f, 3.1565f}, {3.1487f, 2.9272f, 2.4601f}}},
    Entry{Metal::platinum, "Pt", {{2.1768f, 2.0262f, 2.3444f}, {5.4480f, 4.5488f, 3.7445f}}},
    Entry{Metal::stainless_steel, "", {{2.2298f, 2.0411f, 2.1568f}, {4.2195f, 3.6408f, 3.0745f}}},
    Entry{Metal::titanium, "Ti", {{1.9345f, 1.8676f, 2.0586f}, {2.3399f, 2.0531f, 1.7452f}}},
};

static_assert(entries.size() + 1 == names_of(Metal{}).size());

}  // namespace

ComplexIor ior_of(Metal metal) {
  for (const Entry& entry : entries) {
    if (entry.metal == metal) return entry.ior;
  }
  return {.eta = Rgb(0), .k = Rgb(1)};
}

std::optional<Metal> metal_of_symbol(std::string_view symbol) {
  for (const Entry& entry : entries) {
    if (!symbol.empty() && entry.symbol == symbol) return entry.metal;
  }
  return std::nullopt;
}

}  // namespace twinray
