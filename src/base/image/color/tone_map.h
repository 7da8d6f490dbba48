#pragma once

#include "base/image/color/blackbody.h"
#include "base/image/color/ocio.h"
#include "base/image/color/srgb.h"
#include "base/math/portable.h"

namespace twinray {

using Rgb8 = glm::vec<3, uint8_t>;

/// Rolls highlights off instead of clipping them: Narkowicz's fit to the ACES curve. Linear in and out; the result is
/// from 0 to 1, and reaches 1 at about 12.
TWINRAY_HD float filmic_curve(float linear) {
  const float x = 0.6f * clamp(linear, 0.0f, 16.0f);
  return min(x * fma(2.51f, x, 0.03f) / fma(x, fma(2.43f, x, 0.59f), 0.14f), 1.0f);
}

/// AgX's sigmoid of the stops from -10 to 6.5 around middle grey, by Benjamin Wrensch's polynomial. The result is
/// encoded for a display of gamma 2.2.
TWINRAY_HD float agx_contrast(float linear) {
  constexpr float darkest_stop = -12.47393f;
  const float x = clamp((portable::log(linear) * std::numbers::log2e_v<float> - darkest_stop) / 16.5f, 0.0f, 1.0f);
  return fma(x, fma(x, fma(x, fma(x, fma(x, fma(x, 15.5f, -40.14f), 31.96f), -6.868f), 0.4298f), 0.1191f), -0.00232f);
}

/// Troy Sobotka's AgX, which takes bright colours towards white as film does, with Blender's primaries. The constants
/// are those of three.js (tonemapping_pars_fragment.glsl.js) and Filament (ToneMapper.cpp). Linear in and out; a vivid
/// colour may come out beyond 0 or 1.
TWINRAY_HD Rgb agx_curve(Rgb linear) {
  const Matrix3 rec709_to_inset{
      {0.544815f, 0.373787f, 0.081398f}, {0.140417f, 0.754138f, 0.105445f}, {0.088810f, 0.178872f, 0.732318f}};
  const Matrix3 inset_to_rec2020{
      {1.127101f, -0.110607f, -0.016494f}, {-0.141330f, 1.157824f, -0.016494f}, {-0.141330f, -0.110607f, 1.251936f}};
  const Matrix3 rec2020_to_rec709{
      {1.660491f, -0.587641f, -0.072850f}, {-0.124550f, 1.132900f, -0.008349f}, {-0.018151f, -0.100579f, 1.118730f}};

  const Rgb encoded =
      inset_to_rec2020 * each_channel(rec709_to_inset * linear, [](float x) { return agx_contrast(x); });
  return rec2020_to_rec709 * each_channel(encoded, [](float x) { return portable::pow(max(x, 0.0f), 2.2f); });
}

/// Khronos PBR Neutral, as specified at github.com/KhronosGroup/ToneMapping. Under white light of radiance 1, a shiny
/// dielectric shows its base colour; only highlights are compressed. Linear in and out; the result is from 0 to 1.
TWINRAY_HD Rgb pbr_neutral_curve(Rgb linear) {
  constexpr float fresnel = 0.04f;
  constexpr float knee = 0.8f - fresnel;
  constexpr float desaturation = 0.15f;

  const float least = min_component(linear);
  const Rgb color = linear - (least < 2 * fresnel ? least - square(least) / (4 * fresnel) : fresnel);
  const float peak = max_component(color);
  if (peak <= knee) return color;

  const float new_peak = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
  const float saturation = 1 / fma(desaturation, peak - new_peak, 1.0f);
  return multiply_add(color, saturation * new_peak / peak, Rgb(new_peak * (1 - saturation)));
}

/// Returns a display's white balance, or nothing if it has none.
inline std::optional<Matrix3> white_balance_of(const Display& display) {
  constexpr float daylight = 6500;
  if (!display.white_balance && display.tint == 0) return std::nullopt;
  return white_balance_matrix(display.white_balance.value_or(daylight), display.tint);
}

/// Turns radiance into the values that a screen takes, from 0 to 1. A channel that is negative or NaN counts as 0.
class ToneMap {
 public:
  /// Throws InputError for an OpenColorIO view that cannot be had.
  explicit ToneMap(const Display& display)
      : gain_(portable::pow(2, display.exposure)),
        inverse_gamma_(1 / display.gamma),
        curve_(display.tone_curve),
        balance_(white_balance_of(display)),
        view_(display.uses_ocio() ? make_ocio_view(display) : nullptr) {}

  Rgb operator()(Rgb radiance) const {
    constexpr float brightest = 1e18f;  // Every curve is white by then, and none meets infinity.
    Rgb exposed = min(max(radiance * gain_, Rgb(0)), Rgb(brightest));
    if (balance_) exposed = max(*balance_ * exposed, Rgb(0));
    if (view_) return clamp_to_unit(view_(exposed));
    return each_channel(compress(exposed), [this](float linear) { return encode(clamp(linear, 0.0f, 1.0f)); });
  }

  /// Tone-maps the radiance, and rounds each channel to the nearest of 256 levels.
  Rgb8 to_bytes(Rgb radiance) const {
    return each_channel((*this)(radiance), [](float value) { return rint(255 * value); });
  }

 private:
  Rgb compress(Rgb linear) const {
    if (curve_ == ToneCurve::filmic) return each_channel(linear, [](float x) { return filmic_curve(x); });
    if (curve_ == ToneCurve::agx) return agx_curve(linear);
    if (curve_ == ToneCurve::pbr_neutral) return pbr_neutral_curve(linear);
    return linear;
  }

  float encode(float linear) const {
    return curve_ == ToneCurve::gamma ? portable::pow(linear, inverse_gamma_) : linear_to_srgb(linear);
  }

  float gain_;
  float inverse_gamma_;
  ToneCurve curve_;
  std::optional<Matrix3> balance_;
  std::function<Rgb(Rgb)> view_;
};

}  // namespace twinray
