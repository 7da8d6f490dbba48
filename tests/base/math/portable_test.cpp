#include "base/math/portable.h"

#include <gmock/gmock.h>

namespace twinray {
namespace {

/// The largest error over evenly spread arguments, in units of the last place of the exact result or of `floor`.
template <typename T>
long double worst_error(auto function, auto exact, long double from, long double to, long double floor = 0) {
  constexpr int steps = 20011;
  long double worst = 0;
  for (int step = 0; step <= steps; ++step) {
    const auto x = static_cast<T>(from + (to - from) * step / steps);
    const long double expected = exact(static_cast<long double>(x));
    const auto size = static_cast<T>(std::max(std::abs(expected), floor));
    const long double ulp = std::nextafter(size, std::numeric_limits<T>::infinity()) - size;
    const long double error = std::abs(function(x) - expected) / ulp;
    if (!(error <= worst)) worst = error;
  }
  return worst;
}

template <typename T>
class Portable : public testing::Test {};
using FloatAndDouble = testing::Types<float, double>;
TYPED_TEST_SUITE(Portable, FloatAndDouble, );

constexpr long double turn = 2 * std::numbers::pi_v<long double>;

TYPED_TEST(Portable, SineAndCosineAreWithinThreeUlps) {
  const auto sine = [](TypeParam turns) { return portable::sin_cos_turns(turns).sine; };
  const auto cosine = [](TypeParam turns) { return portable::sin_cos_turns(turns).cosine; };
  const auto exact_sine = [](long double turns) { return std::sin(turn * turns); };
  const auto exact_cosine = [](long double turns) { return std::cos(turn * turns); };
  // Near its other zeros the oracle's own angle is too rough, so there the error is taken as absolute.
  EXPECT_LE(worst_error<TypeParam>(sine, exact_sine, -0.25L, 0.25L), 3);
  EXPECT_LE(worst_error<TypeParam>(sine, exact_sine, -2, 2, 0.01L), 3);
  EXPECT_LE(worst_error<TypeParam>(cosine, exact_cosine, -2, 2, 0.01L), 3);
}

TYPED_TEST(Portable, QuarterTurnsAreExact) {
  for (const int quarters : {0, 1, 2, 3, 4, -1, 4001}) {
    const auto [sine, cosine] = portable::sin_cos_turns(static_cast<TypeParam>(quarters) / 4);
    EXPECT_EQ(sine, std::round(std::sin(turn * quarters / 4)));
    EXPECT_EQ(cosine, std::round(std::cos(turn * quarters / 4)));
  }
}

TYPED_TEST(Portable, ExponentialAndLogarithmAreWithinThreeUlps) {
  const auto exp = [](TypeParam x) { return portable::exp(x); };
  const auto log = [](TypeParam x) { return portable::log(x); };
  const auto exact_exp = [](long double x) { return std::exp(x); };
  const auto exact_log = [](long double x) { return std::log(x); };
  using Limits = std::numeric_limits<TypeParam>;
  EXPECT_LE(worst_error<TypeParam>(exp, exact_exp, std::log(Limits::denorm_min()), std::log(Limits::max() / 2)), 3);
  EXPECT_LE(worst_error<TypeParam>(log, exact_log, 0.01L, 4), 3);
  EXPECT_LE(worst_error<TypeParam>(log, exact_log, Limits::denorm_min(), Limits::min()), 3);
  EXPECT_LE(worst_error<TypeParam>(log, exact_log, 4, Limits::max()), 3);
}

TYPED_TEST(Portable, InverseFunctionsAreWithinFourUlps) {
  for (const TypeParam x : {TypeParam{1}, TypeParam{-1}, TypeParam{0.015625}}) {
    EXPECT_LE(worst_error<TypeParam>([&](TypeParam y) { return portable::atan2(y, x); },
                                     [&](long double y) { return std::atan2(y, x); }, -5, 5),
              4);
  }
  EXPECT_LE(worst_error<TypeParam>([](TypeParam x) { return portable::acos(x); },
                                   [](long double x) { return std::acos(x); }, -1, 1),
            4);
}

TYPED_TEST(Portable, EndsOfTheDomainsFollowIeee) {
  using T = TypeParam;
  constexpr T inf = std::numeric_limits<T>::infinity();
  EXPECT_EQ(portable::exp(T{0}), 1);
  EXPECT_EQ(portable::exp(-inf), 0);
  EXPECT_EQ(portable::exp(T{1e5}), inf);
  EXPECT_EQ(portable::log(T{1}), 0);
  EXPECT_EQ(portable::log(T{0}), -inf);
  EXPECT_EQ(portable::log(inf), inf);
  EXPECT_EQ(portable::atan2(T{0}, T{0}), 0);
  EXPECT_EQ(portable::atan2(-T{0}, -T{0}), -std::numbers::pi_v<T>);
  EXPECT_EQ(portable::acos(T{1}), 0);
  EXPECT_TRUE(is_nan(portable::log(T{-1})));
  EXPECT_TRUE(is_nan(portable::acos(std::nextafter(T{1}, inf))));
  EXPECT_TRUE(is_nan(portable::sin_cos_turns(inf).sine));
}

TEST(PortablePower, IsWithinOneUlp) {
  for (const float exponent : {1 / 2.4f, 2.4f, -7.0f}) {
    EXPECT_LE(worst_error<float>([&](float x) { return portable::pow(x, exponent); },
                                 [&](long double x) { return std::pow(x, exponent); }, 0.001L, 1000),
              1);
  }
  EXPECT_EQ(portable::pow(0, 2), 0);
  EXPECT_EQ(portable::pow(0, 0), 1);
  EXPECT_EQ(portable::pow(2, 10), 1024);
}

TEST(DifferenceOfProducts, SurvivesCancellation) {
  constexpr float above_one = 1 + 0x1p-23f;
  EXPECT_EQ(difference_of_products(above_one, above_one, 1, 1 + 0x1p-22f), 0x1p-46f);
  EXPECT_EQ(difference_of_products(0.1f, 0.3f, 0.3f, 0.1f), 0);
}

}  // namespace
}  // namespace twinray
