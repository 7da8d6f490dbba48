#include "scene/elements/metals.h"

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

/// Conductors that have no name in scene.json. These are the colours that Mitsuba 3.9 finds for the measured spectra of
/// the Luxpop database, most of which are from Palik's "Handbook of Optical Constants of Solids".
constexpr std::array other_conductors{
    Entry{Metal::none, "AlAs", {{3.605f, 3.233f, 2.216f}, {0.001f, 0.000f, 0.008f}}},
    Entry{Metal::none, "AlSb", {{0.000f, 4.139f, 4.669f}, {0.000f, 0.094f, 1.301f}}},
    Entry{Metal::none, "CsI", {{2.145f, 1.702f, 1.662f}, {0.000f, 0.000f, 0.000f}}},
    Entry{Metal::none, "Cu2O", {{3.552f, 2.950f, 2.752f}, {0.114f, 0.194f, 0.606f}}},
    Entry{Metal::none, "CuO", {{3.248f, 2.448f, 2.210f}, {0.521f, 0.570f, 0.722f}}},
    Entry{Metal::none, "HgTe", {{4.779f, 3.231f, 2.660f}, {1.632f, 1.581f, 1.729f}}},
    Entry{Metal::none, "K", {{0.064f, 0.046f, 0.038f}, {2.104f, 1.349f, 0.913f}}},
    Entry{Metal::none, "MgO", {{2.090f, 1.651f, 1.595f}, {0.000f, 0.000f, 0.000f}}},
    Entry{Metal::none, "Na", {{0.060f, 0.056f, 0.062f}, {3.179f, 2.112f, 1.579f}}},
    Entry{Metal::none, "Nb", {{3.420f, 2.790f, 2.396f}, {3.441f, 2.738f, 2.580f}}},
    Entry{Metal::none, "Se", {{4.058f, 2.843f, 2.821f}, {0.754f, 0.638f, 0.522f}}},
    Entry{Metal::none, "Se-e", {{5.723f, 4.166f, 4.081f}, {0.871f, 1.105f, 1.565f}}},
    Entry{Metal::none, "SiC", {{3.172f, 2.526f, 2.479f}, {0.000f, 0.000f, 0.000f}}},
    Entry{Metal::none, "SnTe", {{4.524f, 1.982f, 1.282f}, {0.000f, 0.000f, 0.000f}}},
    Entry{Metal::none, "Ta", {{2.063f, 2.393f, 2.628f}, {2.408f, 1.741f, 1.947f}}},
    Entry{Metal::none, "Te", {{7.390f, 4.482f, 2.637f}, {3.256f, 3.527f, 3.292f}}},
    Entry{Metal::none, "Te-e", {{7.509f, 4.296f, 2.370f}, {5.584f, 4.947f, 3.998f}}},
    Entry{Metal::none, "ThF4", {{1.831f, 1.442f, 1.388f}, {0.000f, 0.000f, 0.000f}}},
    Entry{Metal::none, "TiC", {{3.701f, 2.837f, 2.582f}, {3.266f, 2.352f, 2.173f}}},
    Entry{Metal::none, "TiN", {{1.648f, 1.151f, 1.380f}, {3.368f, 1.943f, 1.102f}}},
    Entry{Metal::none, "TiO2", {{3.457f, 2.802f, 2.905f}, {0.000f, 0.000f, 0.001f}}},
    Entry{Metal::none, "TiO2-e", {{3.107f, 2.513f, 2.582f}, {0.000f, 0.000f, 0.000f}}},
    Entry{Metal::none, "VC", {{3.658f, 2.753f, 2.533f}, {3.068f, 2.199f, 1.963f}}},
    Entry{Metal::none, "VN", {{2.866f, 2.119f, 1.940f}, {3.032f, 2.056f, 1.616f}}},
    Entry{Metal::none, "V", {{4.278f, 3.513f, 2.761f}, {3.491f, 2.889f, 3.112f}}},
    Entry{Metal::none, "a-C", {{2.944f, 2.227f, 1.968f}, {0.887f, 0.799f, 0.815f}}},
    Entry{Metal::none, "d-C", {{2.709f, 2.319f, 2.229f}, {0.000f, 0.000f, 0.000f}}},
};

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

std::optional<ComplexIor> ior_of_symbol(std::string_view symbol) {
  if (symbol.ends_with("_palik")) symbol.remove_suffix(6);  // It names the source of the measurements.
  if (const std::optional<Metal> metal = metal_of_symbol(symbol)) return ior_of(*metal);
  for (const Entry& entry : other_conductors) {
    if (entry.symbol == symbol) return entry.ior;
  }
  return std::nullopt;
}

}  // namespace twinray
