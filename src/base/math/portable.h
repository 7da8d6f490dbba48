#pragma once

#include "base/math/bits.h"
#include "base/math/scalar.h"

// Transcendental functions built from IEEE operations alone, so that they give the same bits on every device, which
// those of libm and CUDA do not. Each reduces its argument and sums a Taylor series, and is good to a few ulps in
// float and in double. A result that is not a number is always the same quiet NaN.

namespace twinray::portable {

namespace detail {

template <std::floating_point T>
using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

template <std::floating_point T>
inline constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;

template <std::floating_point T>
inline constexpr int exponent_bias = std::numeric_limits<T>::max_exponent - 1;

template <std::floating_point T>
TWINRAY_HD T not_a_number() {
  return std::numeric_limits<T>::quiet_NaN();
}

template <std::floating_point T>
TWINRAY_HD bool sign_bit(T value) {
  return bit_cast<Bits<T>>(value) >> (8 * sizeof(T) - 1) != 0;
}

/// Returns 2^exponent, which must be a normal number.
template <std::floating_point T>
TWINRAY_HD T power_of_two(int exponent) {
  return bit_cast<T>(static_cast<Bits<T>>(exponent + exponent_bias<T>) << fraction_bits<T>);
}

/// The coefficients 1 / (step * k + first)!.
template <int step, int first>
struct InverseFactorials {
  static constexpr double at(int k) {
    double factorial = 1;
    for (int i = 2; i <= step * k + first; ++i) factorial *= i;
    return 1 / factorial;
  }
};

/// The coefficients 1 / (2k + 1), the reciprocals of the odd numbers.
struct InverseOdds {
  static constexpr double at(int k) { return 1.0 / (2 * k + 1); }
};

/// The sum of Coefficients::at(k) * x^k by Horner's rule, with as many terms as T needs.
template <typename Coefficients, int float_terms, int double_terms, int k = 0, std::floating_point T>
TWINRAY_HD T series(T x) {
  constexpr auto coefficient = static_cast<T>(Coefficients::at(k));
  if constexpr (k + 1 == (sizeof(T) == 4 ? float_terms : double_terms)) {
    return coefficient;
  } else {
    return fma(series<Coefficients, float_terms, double_terms, k + 1>(x), x, coefficient);
  }
}

/// ln 2 is ln2_head + ln2_tail (Cody and Waite). The head has so few bits that its product with any exponent is exact.
inline constexpr double ln2_head = 0x1.62e4p-1;
inline constexpr double ln2_tail = 0x1.7f7d1cf79abcap-20;

}  // namespace detail

template <std::floating_point T>
struct SineCosine {
  T sine, cosine;
};

/// Returns the sine and cosine of 2 pi * turns. In this unit the range reduction is exact, and quarter turns give
/// exactly 0 and 1.
template <std::floating_point T>
TWINRAY_HD SineCosine<T> sin_cos_turns(T turns) {
  if (!is_finite(turns)) return {detail::not_a_number<T>(), detail::not_a_number<T>()};
  const T quarters = 4 * (turns - rint(turns));
  const T whole_quarters = rint(quarters);
  const T angle = (quarters - whole_quarters) * (std::numbers::pi_v<T> / 2);
  const T sine = angle * detail::series<detail::InverseFactorials<2, 1>, 5, 9>(-angle * angle);
  const T cosine = detail::series<detail::InverseFactorials<2, 0>, 6, 10>(-angle * angle);

  const int quadrant = static_cast<int>(whole_quarters);
  const SineCosine<T> half = (quadrant & 1) != 0 ? SineCosine<T>{cosine, -sine} : SineCosine<T>{sine, cosine};
  return (quadrant & 2) != 0 ? SineCosine<T>{-half.sine, -half.cosine} : half;
}

TWINRAY_HD SineCosine<double> sin_cos_degrees(double degrees) { return sin_cos_turns(degrees / 360); }

template <std::floating_point T>
TWINRAY_HD T exp(T x) {
  if (is_nan(x)) return detail::not_a_number<T>();
  constexpr auto far_out_of_range = static_cast<T>(detail::exponent_bias<T>);
  x = clamp(x, -far_out_of_range, far_out_of_range);
  const T exponent = rint(x * std::numbers::log2e_v<T>);
  const T rest = fma(exponent, static_cast<T>(-detail::ln2_tail), fma(exponent, static_cast<T>(-detail::ln2_head), x));

  // Scaling in two steps lets the result overflow, or round into the denormals, as it should.
  const int half = static_cast<int>(exponent) / 2;
  return detail::series<detail::InverseFactorials<1, 0>, 8, 14>(rest) * detail::power_of_two<T>(half) *
         detail::power_of_two<T>(static_cast<int>(exponent) - half);
}

template <std::floating_point T>
TWINRAY_HD T log(T x) {
  if (x == 0) return -std::numeric_limits<T>::infinity();
  if (!(x > 0)) return detail::not_a_number<T>();
  if (!is_finite(x)) return x;

  constexpr int fraction_bits = detail::fraction_bits<T>;
  const int boost = x < std::numeric_limits<T>::min() ? fraction_bits : 0;
  const auto bits = bit_cast<detail::Bits<T>>(x * detail::power_of_two<T>(boost));
  const auto fraction = bits & ((detail::Bits<T>{1} << fraction_bits) - 1);
  auto exponent = static_cast<T>(static_cast<int>(bits >> fraction_bits) - detail::exponent_bias<T> - boost);
  T mantissa = bit_cast<T>(fraction | bit_cast<detail::Bits<T>>(T{1}));
  if (mantissa > std::numbers::sqrt2_v<T>) {
    mantissa /= 2;
    exponent += 1;
  }

  const T ratio = (mantissa - 1) / (mantissa + 1);  // log(mantissa) = 2 atanh(ratio)
  const T log_mantissa = 2 * ratio * detail::series<detail::InverseOdds, 5, 11>(ratio * ratio);
  return fma(exponent, static_cast<T>(detail::ln2_head), fma(exponent, static_cast<T>(detail::ln2_tail), log_mantissa));
}

/// Requires base >= 0. It computes in double, since the exponential magnifies the error of the logarithm.
TWINRAY_HD float pow(float base, float exponent) {
  if (exponent == 0 || base == 1) return 1;
  const double power = exp(static_cast<double>(exponent) * log(static_cast<double>(base)));
  return is_nan(power) ? detail::not_a_number<float>() : static_cast<float>(power);
}

/// Returns the angle of (x, y) in radians, from -pi to pi.
template <std::floating_point T>
TWINRAY_HD T atan2(T y, T x) {
  if (is_nan(x) || is_nan(y)) return detail::not_a_number<T>();
  constexpr T half_turn = std::numbers::pi_v<T>;
  const T small = min(abs(x), abs(y));
  const T large = max(abs(x), abs(y));
  const T slope = small == large ? static_cast<T>(large > 0) : small / large;

  const bool past_sixteenth_turn = slope > std::numbers::sqrt2_v<T> - 1;
  const T reduced = past_sixteenth_turn ? (slope - 1) / (slope + 1) : slope;
  T angle = fma(reduced, detail::series<detail::InverseOdds, 9, 20>(-reduced * reduced),
                past_sixteenth_turn ? half_turn / 4 : T{0});
  if (abs(y) > abs(x)) angle = half_turn / 2 - angle;
  if (detail::sign_bit(x)) angle = half_turn - angle;
  return detail::sign_bit(y) ? -angle : angle;
}

/// Returns the arc cosine in radians, from 0 to pi.
template <std::floating_point T>
TWINRAY_HD T acos(T x) {
  if (!(abs(x) <= 1)) return detail::not_a_number<T>();
  return 2 * atan2(sqrt(1 - x), sqrt(1 + x));
}

}  // namespace twinray::portable
