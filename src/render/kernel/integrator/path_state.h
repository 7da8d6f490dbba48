#pragma once

#include "render/kernel/data/scene_view.h"

namespace twinray::kernel {

struct SampleId {
  uint32_t pixel;
  uint32_t index;
};

struct Path {
  Ray ray;  ///< Its direction is a unit vector.
  Rgb throughput{1};
  float bsdf_pdf = infinity;     ///< Of the ray's direction.
  float eta_squared = 1;         ///< The part of the throughput's loss that leaving the glass will give back.
  uint32_t bounce = 0;           ///< Scattering events so far.
  bool is_specular = true;       ///< All of them were. From Detail::rich on.
  LightSampleHint light_hint{};  ///< With which lights were chosen at the ray's origin. From Detail::rich on.
  MediumStack medium_stack{};    ///< At the ray's origin. From Detail::media on.
};

/// What one bounce adds to a path's radiance, and what is left to do.
struct Shading {
  Rgb emitted{0};
  Rgb direct{0};  ///< Counts if nothing blocks the shadow ray.
  Ray shadow_ray{};
  uint32_t casts = 0;  ///< Rays that shading traced by itself.
  bool continues = false;
  bool is_background = false;  ///< The camera looks at a transparent background.

  TWINRAY_HD bool has_shadow_ray() const { return !is_zero(direct); }
};

/// What a bounce met and did. Only traces read it, so the other kernels compile it away.
struct BounceRecord {
  enum class Event : uint8_t { escaped, absorbed, limit, reflected, transmitted, scattered };

  Event event = Event::escaped;
  Hit hit;                   ///< Past any invisible surfaces. In a medium, only a distance.
  uint32_t material = none;  ///< For a Mix, the part that was chosen.
  uint32_t light = none;
  float light_pdf = 0;
  Ray shadow_ray{};
  Rgb direct{0};  ///< Before media or surfaces have taken any of it.
};

/// The key for the AlphaTest of a path's ray, or of the shadow ray from that ray's end. It is a hash, but for its
/// lowest bit.
TWINRAY_HD uint32_t key_of_ray(const SceneView& scene, SampleId sample, uint32_t bounce, bool is_shadow_ray) {
  const uint32_t number = 2 * bounce + (is_shadow_ray ? 1 : 0);
  return Sampler(scene.seed, sample.pixel, sample.index).key(number) << 1 | (number == 0 ? 1 : 0);
}

TWINRAY_HD bool is_from_camera(uint32_t key) { return (key & 1) != 0; }

}  // namespace twinray::kernel
