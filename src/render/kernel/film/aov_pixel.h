#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstring>

#include "base/math/span.h"
#include "base/math/vector.h"

namespace twinray::kernel {

/// The values of all AOVs (arbitrary output variables, which the manual calls passes) at one pixel. Where the camera
/// sees nothing, those that describe a surface are 0. The members are in the order of their AovSource.
struct AovPixel {
  Rgb albedo{0};
  float alpha = 0;

  // These see through mirrors and clear glass.
  Rgb denoising_albedo{0};
  Vec3 denoising_normal{0};
  // The next three are not outputs.
  float first_alpha = 0;  ///< The same as `alpha`, which the film's own may replace.
  /// The fraction of the rays that met fog or a partly opaque surface, which make noisy even the film's alpha and the
  /// background. It is 1 at a silhouette that a lens or motion may have blurred.
  float blending = 0;
  /// The brightness of the emitters and the background that the camera sees directly and sharply. That light has no
  /// noise, except at its outline.
  float seen_emission = 0;

  float depth = 0;  ///< See depth_of().
  Vec3 position{0};
  Vec3 normal{0};         ///< The shading normal, in the world and on the camera's side.
  Vec3 camera_normal{0};  ///< The same in OpenCV's camera axes.
  uint32_t object = 0;    ///< 1 more than the shape's index in scene order.
  Vec2 uv{0};
  uint32_t material = 0;  ///< 1 for the default material; the scene's materials follow in order.
  float roughness = 0;
  float metallic = 0;

  Vec2 flow{0};  ///< How far the point moves in the image until the next frame, in pixels.
  Vec2 backward_flow{0};
  Vec3 object_position{0};  ///< The point in its instance's space and rest pose.
  uint32_t instance = 0;
  uint32_t class_id = 0;

  uint32_t samples = 0;
  Rgb variance{0};  ///< The variance of the pixel's value.
};

/// What it takes to compute an AOV.
enum class AovSource : uint8_t {
  first_samples,  ///< It is a mean over the camera rays of the pixel's first samples.
  guide_rays,     ///< It is such a mean too, and guides the denoisers. The rays go on past their first hits.
  center_ray,     ///< It comes from one ray through the centres of the pixel and the lens, and so is never blended.
  labels,         ///< It comes from that ray and a LabelView.
  mattes,         ///< It is a Cryptomatte, from the camera rays of the pixel's first samples and a LabelView.
  film,
};

/// The ids that cover most of a pixel, each followed by its coverage, as Cryptomatte stores them.
inline constexpr uint32_t matte_ranks = 6;

/// Names an AOV by where it lies within an AovPixel. The offsets from that's size on stand for the AOVs that are not in
/// it: the two Cryptomattes, and those of a film's layers.
struct AovSlice {
  static constexpr uint32_t object_matte = sizeof(AovPixel), material_matte = object_matte + 1;
  static constexpr uint32_t first_film_value = material_matte + 1;  ///< The FilmValue is added to it.

  uint32_t offset;    ///< The offset in bytes.
  uint32_t channels;  ///< The number of channels, which have four bytes each.

  constexpr AovSource source() const {
    if (offset < offsetof(AovPixel, denoising_albedo)) return AovSource::first_samples;
    if (offset < offsetof(AovPixel, depth)) return AovSource::guide_rays;
    if (offset < offsetof(AovPixel, flow)) return AovSource::center_ray;
    if (offset == object_matte || offset == material_matte) return AovSource::mattes;
    return offset < offsetof(AovPixel, samples) ? AovSource::labels : AovSource::film;
  }

  constexpr auto operator<=>(const AovSlice& other) const { return offset <=> other.offset; }
  constexpr bool operator==(const AovSlice& other) const { return offset == other.offset; }
};

/// The AOVs that a kernel is to compute. Each has an array of its own, with a pixel's channels together.
class AovPlanes {
 public:
  void add(AovSlice slice, Span<uint32_t> words) {
    if (slice.source() == AovSource::mattes) {
      mattes_[slice.offset - AovSlice::object_matte] = words;
    } else {
      planes_[count_++] = {slice, words};
    }
    sources_ |= 1U << static_cast<uint32_t>(slice.source());
  }

  TWINRAY_HD bool need(AovSource source) const { return (sources_ >> static_cast<uint32_t>(source) & 1) != 0; }

  /// The words of the Cryptomatte of objects or of materials. They are empty unless it is wanted.
  TWINRAY_HD Span<uint32_t> matte(bool of_materials) const { return mattes_[of_materials ? 1 : 0]; }

  TWINRAY_HD void store(uint32_t pixel, const AovPixel& aovs) const {
    uint32_t all[most];
    memcpy(all, &aovs, sizeof aovs);
    for (uint32_t index = 0; index < count_; ++index) {
      const auto& [slice, words] = planes_[index];
      for (uint32_t channel = 0; channel < slice.channels; ++channel)
        words[pixel * slice.channels + channel] = all[slice.offset / sizeof(uint32_t) + channel];
    }
  }

 private:
  static constexpr uint32_t most = sizeof(AovPixel) / sizeof(uint32_t);

  struct Plane {
    AovSlice slice;
    Span<uint32_t> words;
  };

  Plane planes_[most]{};
  Span<uint32_t> mattes_[2]{};
  uint32_t count_ = 0;
  uint32_t sources_ = 0;
};

/// The AOVs that the denoisers read.
struct DenoiserGuides {
  static constexpr AovSlice albedo_slice{offsetof(AovPixel, denoising_albedo), 3};
  static constexpr AovSlice normal_slice{offsetof(AovPixel, denoising_normal), 3};
  static constexpr AovSlice alpha_slice{offsetof(AovPixel, first_alpha), 1};
  static constexpr AovSlice blending_slice{offsetof(AovPixel, blending), 1};
  static constexpr AovSlice emission_slice{offsetof(AovPixel, seen_emission), 1};
  static constexpr std::array slices{albedo_slice, normal_slice, alpha_slice, blending_slice, emission_slice};

  Span<const Vec3> albedo, normal;
  Span<const float> alpha, blending, seen_emission;

  /// words_of(slice) must give the first word of that AOV.
  static DenoiserGuides from(uint32_t pixels, auto words_of) {
    const auto plane = [&]<typename Value>(AovSlice slice, Value /*tag*/) {
      return Span(reinterpret_cast<const Value*>(words_of(slice)), pixels);
    };
    return {plane(albedo_slice, Vec3()), plane(normal_slice, Vec3()), plane(alpha_slice, 0.0f),
            plane(blending_slice, 0.0f), plane(emission_slice, 0.0f)};
  }
};

}  // namespace twinray::kernel
