#pragma once

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/bsdf/fresnel.h"
#include "render/kernel/data/features.h"
#include "render/kernel/data/medium.h"
#include "render/kernel/sampling/sampler.h"
#include "render/kernel/sampling/warp.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// The scattering of a fibre (Chiang, Bitterli, Tappan and Burley, "A Practical and Controllable Hair and Fur Model for
/// Production Path Tracing", 2016). +X runs from the root to the tip. It has a lobe for each number p of passes through
/// the fibre: R, TT, TRT, and one for all the rest. Each is the product of an attenuation, a longitudinal distribution
/// and an azimuthal one.
class FiberLobes {
 public:
  struct Shape {
    float variance;  ///< The longitudinal variance of R.
    float scale;     ///< That of the logistic distribution in the azimuth.
    float tilt;      ///< The angle of the cuticle's scales, in turns.
    float ior;
  };

  /// `absorption` is per radius of the fibre.
  TWINRAY_HD FiberLobes(Vec3 to_viewer, Shape shape, Rgb absorption)
      : shape_(shape),
        sine_(clamp(to_viewer.x, -1.0f, 1.0f)),
        cosine_(max(sqrt(fma(to_viewer.y, to_viewer.y, square(to_viewer.z))), 1e-6f)),
        azimuth_(portable::atan2(to_viewer.z, to_viewer.y)) {
    const float inner_sine = -to_viewer.y / sqrt(square(shape.ior) - square(sine_));
    const float inner_cosine = safe_sqrt(1 - square(inner_sine));
    inner_angle_ = portable::atan2(inner_sine, inner_cosine);
    reflectance_ = min(Fresnel(to_viewer.z, shape.ior).reflectance, 0.9999f);
    crossing_ = transmittance_of(absorption * (2 * inner_cosine / sqrt(1 - square(sine_ / shape.ior))));
    for (uint32_t p = 0; p < lobes; ++p) albedo_ += mean(attenuation(p));
  }

  TWINRAY_HD float importance() const { return albedo_; }

  TWINRAY_HD_SHARED BsdfEval evaluate(Vec3 to_light) const {
    const float cosine = sqrt(fma(to_light.y, to_light.y, square(to_light.z)));
    const float azimuth = portable::atan2(to_light.z, to_light.y);
    BsdfEval total;
    for (uint32_t p = 0; p < lobes; ++p) {
      const Vec2 viewer = tilted_viewer(p);
      const float rate = 1 / variance(p);
      const float longitudinal = portable::exp(log_scaled_bessel(cosine * viewer.x * rate) +
                                               (fma(cosine, viewer.x, -to_light.x * viewer.y) - 1) * rate) *
                                 rate / (1 - portable::exp(-2 * rate));
      const float density = longitudinal * (p + 1 < lobes ? azimuthal(azimuth - peak_azimuth(p)) : inv_pi / 2);
      total.value += attenuation(p) * density;
      total.pdf += mean(attenuation(p)) * density;
    }
    return {total.value, total.pdf / albedo_};
  }

  TWINRAY_HD_SHARED BsdfSample sample_direction(Vec2 random, float choice) const {
    uint32_t p = 0;
    for (float left = albedo_; p + 1 < lobes; left -= mean(attenuation(p++))) {
      if (choose_first(clamp(mean(attenuation(p)) / left, 0.0f, 1.0f), choice)) break;
    }

    // The longitudinal distribution is the marginal of a von Mises-Fisher lobe around the mirror direction.
    const float far_side = portable::exp(-2 / variance(p));
    const float along = max(fma(variance(p), portable::log(interpolate(1.0f, far_side, random.x)), 1.0f), -1.0f);
    const Vec2 viewer = tilted_viewer(p);
    const float sine = fma(on_circle(safe_sqrt(1 - square(along)), choice).x, viewer.x, -along * viewer.y);

    float turns = random.y;
    if (p + 1 < lobes) {
      const float fraction = clamp(interpolate(tail(), 1 - tail(), random.y), 0x1p-24f, 1 - 0x1p-24f);
      turns = fma(shape_.scale, portable::log(fraction / (1 - fraction)), peak_azimuth(p)) * (inv_pi / 2);
    }
    return BsdfSample::towards({sine, on_circle(safe_sqrt(1 - square(sine)), turns)});
  }

 private:
  static constexpr uint32_t lobes = 4;

  /// log(I0(x)) - x, where I0 is the modified Bessel function of the first kind.
  TWINRAY_HD static float log_scaled_bessel(float x) {
    if (x > 8) return (1 + 0.5f / x) / (8 * x) - portable::log(2 * pi * x) / 2;
    float series = 1;
    TWINRAY_UNROLL
    for (int term = 12; term > 0; --term)
      series = fma(series, square(x) * (0.25f / static_cast<float>(square(term))), 1.0f);
    return portable::log(series) - x;
  }

  TWINRAY_HD Rgb attenuation(uint32_t p) const {
    if (p == 0) return Rgb(reflectance_);
    const Rgb through = crossing_ * square(1 - reflectance_);
    const Rgb round_trip = crossing_ * reflectance_;
    if (p == 1) return through;
    return p == 2 ? through * round_trip : through * round_trip * round_trip / (1.0f - round_trip);
  }

  TWINRAY_HD float variance(uint32_t p) const { return shape_.variance * (p == 0 ? 1 : (p == 1 ? 0.25f : 4)); }

  /// The cosine and the sine of the viewer's elevation, as the scales shift it for a lobe.
  TWINRAY_HD Vec2 tilted_viewer(uint32_t p) const {
    const float multiple = p == 0 ? -2.0f : (p == 1 ? 1.0f : (p == 2 ? 4.0f : 0.0f));
    const Vec2 turn = on_circle(1, shape_.tilt * multiple);
    return {abs(cosine_ * turn.x - sine_ * turn.y), sine_ * turn.x + cosine_ * turn.y};
  }

  TWINRAY_HD float peak_azimuth(uint32_t p) const {
    return fma(static_cast<float>(p), 2 * inner_angle_ + pi, pi - azimuth_);
  }

  /// The part of the logistic distribution that lies beyond half a turn, on one side.
  TWINRAY_HD float tail() const { return 1 / (1 + portable::exp(min(pi / shape_.scale, 80.0f))); }

  TWINRAY_HD float azimuthal(float offset) const {
    const float falloff = portable::exp(-abs(offset - 2 * pi * rint(offset * (inv_pi / 2))) / shape_.scale);
    return falloff / (shape_.scale * square(1 + falloff) * (1 - 2 * tail()));
  }

  Shape shape_;
  float sine_, cosine_, azimuth_;  ///< The viewer's direction.
  float inner_angle_ = 0;          ///< Of the refracted ray to the normal, in the cross-section.
  float reflectance_ = 0;
  Rgb crossing_{0};  ///< The transmittance of one pass.
  float albedo_ = 0;
};

struct Hair {
  static constexpr KernelFeatures features = KernelFeatures::special_bsdfs;
  static constexpr bool is_large = true;

  TexturedValue<Rgb> color;  ///< That of a mass of such hair, after multiple scattering.
  float color_depth;         ///< The absorption is (log(color) / color_depth)^2.
  FiberLobes::Shape shape;

  void list_textures(auto list) const { list(color); }

  template <typename Context>
  TWINRAY_HD FiberLobes at(const Context& context) const {
    return {context.to_viewer, shape, each_channel(context.fraction(color), [&](float channel) {
              return square(portable::log(max(channel, 1e-37f)) / color_depth);
            })};
  }
};

}  // namespace twinray::kernel
