#include "scene/elements/metals.h"

#include <gtest/gtest.h>

#include <set>

namespace twinray {
namespace {

/// Fresnel's equation at normal incidence.
Rgb reflectance(Metal metal) {
  const auto [eta, k] = ior_of(metal);
  return ((eta - 1.0f) * (eta - 1.0f) + k * k) / ((eta + 1.0f) * (eta + 1.0f) + k * k);
}

TEST(Metals, HaveTheColoursThatOthersPublish) {
  // The first five are from Physically Based, and so from other measurements than our indices. Iron is Johnson and
  // Christy's (1974) at 617, 549 and 471 nm. The rest check the indices against their own source's colours.
  // Measurements of one metal differ by several hundredths, with the finish of the sample.
  for (const auto& [metal, color] : {std::pair{Metal::aluminium, Rgb(0.916, 0.923, 0.924)},
                                     {Metal::copper, {0.932, 0.623, 0.522}},
                                     {Metal::gold, {1, 0.773, 0.307}},
                                     {Metal::mercury, {0.781, 0.780, 0.778}},
                                     {Metal::nickel, {0.697, 0.641, 0.563}},
                                     {Metal::iron, {0.527, 0.512, 0.501}},
                                     {Metal::brass, {0.910, 0.778, 0.423}},
                                     {Metal::platinum, {0.765, 0.730, 0.676}},
                                     {Metal::titanium, {0.441, 0.400, 0.361}}}) {
    EXPECT_LT(max_component(abs(reflectance(metal) - color)), 0.08f) << names_of(metal)[static_cast<size_t>(metal)];
  }
}

TEST(Metals, EachHasAnIndexOfItsOwnAndAbsorbsSomeLight) {
  const auto names = names_of(Metal{});
  std::set<float> seen;
  for (size_t i = 1; i < names.size(); ++i) {
    const Rgb color = reflectance(static_cast<Metal>(i));
    EXPECT_GT(min_component(color), 0.3f) << names[i];
    EXPECT_LT(max_component(color), 0.99f) << names[i];
    EXPECT_TRUE(seen.insert(color.x).second) << names[i];
  }
  EXPECT_EQ(reflectance(Metal::none), Rgb(1));
}

TEST(Metals, SymbolsAndNamesAgree) {
  for (const auto& [symbol, name] : {std::pair{"Al", "aluminium"},
                                     {"Cr", "chromium"},
                                     {"Cu", "copper"},
                                     {"Au", "gold"},
                                     {"Fe", "iron"},
                                     {"Ni", "nickel"},
                                     {"Pt", "platinum"},
                                     {"Ag", "silver"},
                                     {"Ti", "titanium"},
                                     {"CuZn", "brass"},
                                     {"Hg", "mercury"},
                                     {"W", "tungsten"}}) {
    EXPECT_EQ(names_of(Metal{})[static_cast<size_t>(metal_of_symbol(symbol).value_or(Metal::none))], name);
  }
  for (const char* other : {"", "au", "gold", "Xe"}) EXPECT_EQ(metal_of_symbol(other), std::nullopt) << other;
}

}  // namespace
}  // namespace twinray
