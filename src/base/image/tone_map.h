#pragma once

#include "base/image/display.h"
#include "base/math/portable.h"

namespace twinray {

/// The sRGB transfer function, from 0 to 1.
TWINRAY_HD float linear_to_srgb(float linear) {
  return linear <= 0.0031308f ? 12.92f * linear : fma(1.055f, portable::pow(linear, 1 / 2.4f) - 1, 1.0f);
}

TWINRAY_HD float srgb_to_linear(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : portable::pow(1 + (encoded - 1) / 1.055f, 2.4f);
}

/// Rolls highlights off instead of clipping them: Narkowicz's fit to the ACES curve. Linear in and out; the result is
/// from 0 to 1, and reaches 1 at about 12.
TWINRAY_HD float filmic_curve(float linear) {
  const float x = 0.6f * clamp(linear, 0.0f, 16.0f);
  return min(x * fma(2.51f, x, 0.03f) / fma(x, fma(2.43f, x, 0.59f), 0.14f), 1.0f);
}

/// Turns radiance into the values that a screen takes, from 0 to 1. Negative radiance and NaN become black.
class ToneMap {
 public:
  TWINRAY_HD explicit ToneMap(const Display& display)
      : gain_(portable::pow(2, display.exposure)), inverse_gamma_(1 / display.gamma), curve_(display.tone_curve) {}

  TWINRAY_HD float operator()(float radiance) const {
    const float exposed = radiance * gain_;
    const float linear = curve_ == ToneCurve::filmic ? filmic_curve(exposed) : clamp(exposed, 0.0f, 1.0f);
    return curve_ == ToneCurve::gamma ? portable::pow(linear, inverse_gamma_) : linear_to_srgb(linear);
  }

  /// Rounded to the nearest of 256 levels.
  TWINRAY_HD uint8_t to_byte(float radiance) const { return static_cast<uint8_t>(rint(255 * (*this)(radiance))); }

 private:
  float gain_;
  float inverse_gamma_;
  ToneCurve curve_;
};

}  // namespace twinray
