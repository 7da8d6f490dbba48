#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>
#include <type_traits>

// A file that defines TWINRAY_CHECKED compiles the kernels with a Span that checks every index. The ABI tag gives those
// functions symbols of their own, as an inline namespace would, so that the linker cannot mix them up with the
// unchecked ones. The types that they work on stay the same.
#if defined(TWINRAY_CHECKED) && !defined(__CUDACC__)
#define TWINRAY_ABI_TAG __attribute__((abi_tag("checked")))
#else
#define TWINRAY_ABI_TAG
#endif

// TWINRAY_HD marks a function that is compiled for both the host and the device, and inlined. TWINRAY_HD_SHARED marks
// one that is large and has many callers, which share a single copy of it.
#ifdef __CUDACC__
#define TWINRAY_HD __host__ __device__ __forceinline__
#define TWINRAY_HD_SHARED __host__ __device__ __noinline__ inline
#else
#define TWINRAY_HD TWINRAY_ABI_TAG inline
#define TWINRAY_HD_SHARED TWINRAY_ABI_TAG __attribute__((noinline, flatten)) inline
#endif

// TWINRAY_UNROLL unrolls the loop that follows it, so that the arrays which it indexes can stay in registers.
#if defined(__CUDA_ARCH__)
#define TWINRAY_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define TWINRAY_UNROLL
#else
#define TWINRAY_UNROLL _Pragma("GCC unroll 32")
#endif

namespace twinray {

using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

// IEEE 754 defines the results of these exactly, so every device agrees on them.
using std::abs;
using std::floor;
using std::fma;
using std::rint;
using std::sqrt;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float inv_pi = std::numbers::inv_pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// The largest relative error of one rounded float operation.
inline constexpr float unit_roundoff = 0x1p-24f;

template <typename T>
concept Number = std::is_arithmetic_v<T>;

namespace detail {

/// An optimisation barrier. Given a constant, nvcc turns `a < 0 ? a : 0` into its own minimum instruction, for which -0
/// is less than 0.
template <Number T>
TWINRAY_HD T hidden_from_nvcc(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) asm("" : "+f"(value));
  if constexpr (std::is_same_v<T, double>) asm("" : "+d"(value));
#endif
  return value;
}

}  // namespace detail

/// Unlike fminf and fmaxf, min() and max() agree between devices on signed zeros. If either argument is NaN they return
/// `b`.
template <Number T>
TWINRAY_HD T min(T a, T b) {
  b = detail::hidden_from_nvcc(b);
  return a < b ? a : b;
}

template <Number T>
TWINRAY_HD T max(T a, T b) {
  b = detail::hidden_from_nvcc(b);
  return a > b ? a : b;
}

/// Clamps a value to the range from `low` to `high`. NaN becomes `low`.
template <Number T>
TWINRAY_HD T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

template <Number T>
TWINRAY_HD constexpr T square(T value) {
  return value * value;
}

/// Linear interpolation (lerp). The result is exactly `from` if the fraction is 0, or if `from` equals `to`.
template <typename T>
TWINRAY_HD T interpolate(T from, T to, float fraction) {
  return from + (to - from) * fraction;
}

template <std::unsigned_integral T>
TWINRAY_HD constexpr T divide_rounding_up(T dividend, T divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

template <std::floating_point T>
TWINRAY_HD bool is_nan(T value) {
  return value != value;
}

template <std::floating_point T>
TWINRAY_HD bool is_finite(T value) {
  return abs(value) <= std::numeric_limits<T>::max();
}

/// A square root that returns 0 for an argument that rounding has pushed just below zero.
TWINRAY_HD float safe_sqrt(float value) { return sqrt(max(value, 0.0f)); }

/// a * b - c * d to within two roundings, so that its sign is exact (Kahan's algorithm).
TWINRAY_HD float difference_of_products(float a, float b, float c, float d) {
  const float product = c * d;
  return fma(a, b, -product) + fma(-c, d, product);
}

}  // namespace twinray
