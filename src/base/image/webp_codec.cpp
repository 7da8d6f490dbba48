#include <webp/decode.h>

#include <new>

#include "base/error.h"
#include "base/image/codecs.h"

namespace twinray::codecs {
namespace {

void check(VP8StatusCode status) {
  if (status == VP8_STATUS_OK) return;
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  const bool is_cut_short = status == VP8_STATUS_NOT_ENOUGH_DATA || status == VP8_STATUS_SUSPENDED;
  throw InputError(is_cut_short ? "the file is cut short" : "its WebP data are damaged");
}

}  // namespace

DecodedSize measure_webp(std::string_view bytes) {
  WebPBitstreamFeatures features;
  check(WebPGetFeatures(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &features));
  return {features.width, features.height, 4};
}

Texels decode_webp(std::string_view bytes, SizeLimit limit) {
  const auto* start = reinterpret_cast<const uint8_t*>(bytes.data());
  WebPDecoderConfig config;
  if (WebPInitDecoderConfig(&config) == 0) throw InputError("the installed libwebp is of an incompatible version");
  check(WebPGetFeatures(start, bytes.size(), &config.input));
  if (config.input.has_animation != 0) throw InputError("it is an animation, not a still picture");
  limit.check(config.input.width, config.input.height);

  Texels texels = blank_texels<uint8_t>(config.input.width, config.input.height, 4);
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {.rgba = texels.bytes.data(), .stride = 4 * config.input.width, .size = texels.bytes.size()};
  check(WebPDecode(start, bytes.size(), &config));
  return texels;
}

}  // namespace twinray::codecs
