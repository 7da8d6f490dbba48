#include "app/session/output/aov_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/color/srgb.h"
#include "base/lowercase.h"
#include "base/write_file.h"

namespace twinray {
namespace {

/// How the values of an AOV become 16-bit integers.
enum class PngEncoding : uint8_t { none, fraction, srgb, direction, distance, whole_number };

PngEncoding png_encoding_of(Aov aov) {
  if (is_integer(aov)) return PngEncoding::whole_number;
  if (aov == Aov::depth) return PngEncoding::distance;
  if (aov == Aov::normal || aov == Aov::camera_normal || aov == Aov::denoising_normal) return PngEncoding::direction;
  if (info_of(aov).has_many_channels()) return PngEncoding::none;
  if (aov == Aov::shadow_catcher || info_of(aov).kind == AovInfo::Kind::color) return PngEncoding::srgb;
  if (aov == Aov::alpha || aov == Aov::roughness || aov == Aov::metallic || aov == Aov::ambient_occlusion)
    return PngEncoding::fraction;
  return PngEncoding::none;
}

constexpr float largest_word = UINT16_MAX;

/// The result may be above `largest_word` for distances and whole numbers.
float encoded(float value, PngEncoding encoding, float depth_scale) {
  if (encoding == PngEncoding::whole_number) return value;
  // 0 stands for the background, so the nearest surface must be 1.
  if (encoding == PngEncoding::distance) return value > 0 ? max(rint(value * depth_scale), 1.0f) : 0;
  const float fraction = clamp(encoding == PngEncoding::direction ? (value + 1) / 2 : value, 0.0f, 1.0f);
  return rint(largest_word * (encoding == PngEncoding::srgb ? linear_to_srgb(fraction) : fraction));
}

}  // namespace

void check_aov_format(const std::filesystem::path& path, Aov aov) {
  const std::string extension = lowercase_extension(path);
  if (info_of(aov).has_many_channels() && extension != ".exr")
    throw InputError(fmt::format("{}: only .exr files can hold the pass {}", path.string(), name_of(aov)));
  const bool fits_png = png_encoding_of(aov) != PngEncoding::none;
  if (extension == ".exr" || extension == ".pfm" || (extension == ".png" && fits_png)) return;
  throw InputError(fmt::format("{}: only {} files can hold the pass {}", path.string(),
                               fits_png ? ".exr, .pfm and .png" : ".exr and .pfm", name_of(aov)));
}

void check_encoding(const ImageEncoding& encoding, std::span<const Aov> aovs) {
  for (const Aov aov : aovs) {
    if (!encoding.is_lossy() || info_of(aov).kind == AovInfo::Kind::color || aov == Aov::alpha) continue;
    throw InputError(
        fmt::format("DWA compression is lossy, and would spoil the pass {}; choose zip or piz", name_of(aov)));
  }
}

FileLayout layout_of(const ImageEncoding& encoding, std::span<const Aov> aovs, const AovImages& images,
                     const std::optional<Image>& noisy, std::optional<CropWindow> crop) {
  FileLayout layout{channels_of(aovs, images), crop, encoding};
  if (noisy) std::ranges::move(channels_of(*noisy, "noisy."), std::back_inserter(layout.extra_channels));
  return layout;
}

std::optional<std::string> write_aov(const std::filesystem::path& path, Aov aov, const AovImages& images,
                                     const Image& picture, AovFileOptions options) {
  if (info_of(aov).has_many_channels()) {
    std::ranges::move(channels_of({&aov, 1}, images), std::back_inserter(options.layout.extra_channels));
    write_image(path, picture, {}, options.metadata, options.layout);
    return std::nullopt;
  }
  if (info_of(aov).kind != AovInfo::Kind::color) {
    options.layout.encoding.color_space = ColorSpace::rec709;
    options.layout.encoding.half = false;
  }
  const Image values = image_of(aov, images, picture);
  if (lowercase_extension(path) != ".png") {
    write_image(path, values, {}, options.metadata, options.layout);
    return std::nullopt;
  }

  const PngEncoding encoding = png_encoding_of(aov);
  Texels texels = codecs::blank_texels<uint16_t>(values.width(), values.height(), info_of(aov).channel_count());
  uint16_t* word = codecs::samples_of<uint16_t>(texels).data();
  const float depth_scale = options.depth_scale.value_or(default_depth_scale);
  float largest = 0;
  for (const Rgb pixel : values.pixels()) {
    for (int channel = 0; channel < static_cast<int>(texels.channels); ++channel) {
      const float number = encoded(pixel[channel], encoding, depth_scale);
      largest = max(largest, number);
      *word++ = number > largest_word ? 0 : static_cast<uint16_t>(number);
    }
  }
  const bool overflows = largest > largest_word;
  if (overflows && encoding == PngEncoding::whole_number)
    throw OutputError(
        fmt::format("{}: the pass {} has numbers above 65535, which need an .exr", path.string(), name_of(aov)));
  if (overflows && !options.depth_scale)
    throw OutputError(
        fmt::format("{}: the depth reaches {:g}, but a PNG of millimetres ends at 65.535; write an .exr, "
                    "or choose a range with --depth-scale",
                    path.string(), largest / depth_scale));
  if (aov == Aov::depth) options.metadata["twinray:depth_scale"] = fmt::to_string(depth_scale);
  write_file(path, codecs::encode_png(texels, options.metadata));
  if (!overflows) return std::nullopt;
  return fmt::format("depths beyond {:g} do not fit a PNG, and are 0 there; a lower depth scale reaches farther",
                     largest_word / depth_scale);
}

void write_mask(const std::filesystem::path& path, uint32_t width, uint32_t height, std::vector<uint8_t> mask) {
  for (uint8_t& pixel : mask) pixel = pixel != 0 ? UINT8_MAX : 0;
  write_file(path, codecs::encode_png({width, height, 1, TexelDepth::byte, std::move(mask)}));
}

}  // namespace twinray
