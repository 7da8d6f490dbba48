#pragma once

#include "base/math/portable.h"
#include "base/math/vector.h"

// The sRGB transfer function and its inverse, from 0 to 1.

namespace twinray {

TWINRAY_HD float linear_to_srgb(float linear) {
  return linear <= 0.0031308f ? 12.92f * linear : fma(1.055f, portable::pow(linear, 1 / 2.4f) - 1, 1.0f);
}

TWINRAY_HD float srgb_to_linear(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : portable::pow(1 + (encoded - 1) / 1.055f, 2.4f);
}

}  // namespace twinray
