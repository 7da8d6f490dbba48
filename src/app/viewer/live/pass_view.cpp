#include "app/viewer/live/pass_view.h"

#include <algorithm>

#include "app/session/renderer/aovs.h"
#include "base/image/color/srgb.h"
#include "render/kernel/integrator/debug_views.h"

namespace twinray::viewer {
namespace {

/// Makes an image from some of the channels of a pass that has many. `take` is given a pixel's words.
Image image_from_words(const AovImages& images, Aov aov, Image image, auto take) {
  const std::span<const uint32_t> words = images.values<uint32_t>(slice_of(aov));
  const size_t channels = images.channels_of(slice_of(aov));
  for (size_t pixel = 0; pixel < images.pixels(); ++pixel)
    image.pixels()[pixel] = take(words.subspan(pixel * channels, channels));
  return image;
}

Rgb color_of_label(uint32_t label) { return label == 0 ? Rgb(0) : kernel::color_of_id(label); }

/// Returns the function that maps a pass of data into the range of a display.
std::function<Rgb(Rgb)> encoding_for(Aov aov, const Image& values) {
  Bounds range;
  for (const Rgb value : values.pixels()) {
    if (!is_zero(value) && is_finite(value)) range.extend(value);
  }
  const float largest = range.is_empty() ? 1 : max_component(max(abs(range.lower), abs(range.upper)));
  const auto unless_background = [](auto encode) {
    return [encode](Rgb value) { return is_zero(value) ? Rgb(0) : encode(value); };
  };
  switch (aov) {
    case Aov::normal:
    case Aov::camera_normal:
    case Aov::denoising_normal: return unless_background([](Rgb value) { return (value + 1.0f) / 2.0f; });
    case Aov::depth: return unless_background([range](Rgb value) { return range.lower / value; });
    case Aov::position:
    case Aov::object_position:
      return unless_background([range](Rgb value) { return (value - range.lower) / max(range.size(), Vec3(1e-9f)); });
    case Aov::flow:
    case Aov::backward_flow: return [largest](Rgb value) { return (value / largest + 1.0f) / 2.0f; };
    case Aov::uv: return [](Rgb value) { return Rgb(kernel::wrapped_uv(value.x), kernel::wrapped_uv(value.y), 0); };
    case Aov::samples: return [largest](Rgb value) { return value / largest; };
    case Aov::variance: return [](Rgb value) { return Rgb(sqrt(value.x), sqrt(value.y), sqrt(value.z)); };
    default: return std::identity();
  }
}

}  // namespace

PassView view_of_pass(const Renderer& renderer, const Scene& scene, const ViewMode& mode) {
  const Aov aov = mode.pass.value();
  const AovImages images = renderer.aovs(scene, {&aov, 1});
  const Crop crop = renderer.setup().crop;
  const Image blank =
      crop.width > 0 ? Image(crop.width, crop.height) : Image(scene.settings.width, scene.settings.height);
  if (aov == Aov::light_groups) {
    const auto named = std::ranges::find(images.light_groups, mode.light_group);
    const size_t first = named == images.light_groups.end() ? 0 : 3 * (named - images.light_groups.begin());
    const Image light = image_from_words(images, aov, blank, [&](std::span<const uint32_t> words) {
      return std::bit_cast<Rgb>(std::array{words[first], words[first + 1], words[first + 2]});
    });
    return {light, light, true};
  }
  if (info_of(aov).has_many_channels()) {
    return {image_from_words(images, aov, blank, [](auto words) { return Rgb(std::bit_cast<float>(words[1])); }),
            image_from_words(images, aov, blank, [](auto words) { return color_of_label(words[0]); }), false};
  }

  const Image values = image_of(aov, images, aov == Aov::alpha ? renderer.image() : blank);
  PassView view{values, values, std::ranges::count(lighting_aovs(), aov) > 0};
  if (info_of(aov).kind == AovInfo::Kind::color || aov == Aov::shadow_catcher) return view;
  const std::function<Rgb(Rgb)> encode = encoding_for(aov, values);
  for (Rgb& pixel : view.picture.pixels()) {
    if (is_integer(aov) && aov != Aov::samples) {
      pixel = color_of_label(static_cast<uint32_t>(pixel.x));
    } else {
      const Rgb shown = max(encode(pixel), Rgb(0));
      pixel = {srgb_to_linear(shown.x), srgb_to_linear(shown.y), srgb_to_linear(shown.z)};
    }
  }
  return view;
}

}  // namespace twinray::viewer
