#pragma once

#include "base/math/bits.h"
#include "base/math/portable.h"
#include "base/math/vector.h"
#include "render/kernel/film/fixed_sum.h"

namespace twinray::kernel {

/// Calls record(name, result) for every operation that must agree between devices.
template <typename Record>
TWINRAY_HD void operate(Vec2 arguments, Record record) {
  const float a = arguments.x;
  const float b = arguments.y;
  const double wide = a;
  // A compiler does not fuse a product that is also used elsewhere, so the test for contraction needs its own factor.
  const float neighbour = bit_cast<float>(bit_cast<uint32_t>(a) ^ 1);
  record("sum", a + b);
  record("product", a * b);
  record("quotient", a / b);
  record("reciprocal", 1 / a);
  record("unfused product and sum", neighbour * b + neighbour);
  record("fma", fma(a, b, a));
  record("difference_of_products", difference_of_products(a, b, b, b));
  record("sqrt", sqrt(a));
  record("abs", abs(a));
  record("floor", floor(a));
  record("rint", rint(a));
  record("min", min(a, b));
  record("max", max(a, b));
  record("min with 0", min(a, 0.0f));
  record("max with -0", max(a, -0.0f));
  record("min of 0", min(0.0f, a));
  record("max of 0", max(0.0f, a));
  record("double min with 0", min(wide, 0.0));
  record("clamp", clamp(a, 0.0f, 1.0f));
  record("narrowing", static_cast<float>(wide / b));
  record("to integer", static_cast<uint32_t>(clamp(a, 0.0f, 0x1p31f)));
  record("from integer", static_cast<float>(bit_cast<uint32_t>(a)));
  record("reverse_bits", reverse_bits(bit_cast<uint32_t>(a)));
  record("count_bits", count_bits(bit_cast<uint32_t>(a)));
  record("normalize", normalize(Vec3(a, b, a)).y);
  record("FixedSum", FixedSum::of(clamp(a, -0x1p47f, 0x1p47f)).value());

  record("sine", portable::sin_cos_turns(a).sine);
  record("cosine", portable::sin_cos_turns(a).cosine);
  record("exp", portable::exp(a));
  record("log", portable::log(a));
  record("pow", portable::pow(a, b));
  record("atan2", portable::atan2(a, b));
  record("acos", portable::acos(a));

  record("double sine", portable::sin_cos_degrees(wide).sine);
  record("double exp", portable::exp(wide));
  record("double log", portable::log(wide * b));
  record("double atan2", portable::atan2(wide, double{b}));
  record("double acos", portable::acos(wide));
}

}  // namespace twinray::kernel
