#include "base/image/codecs.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"

namespace twinray::codecs {
namespace {

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1a\n"); }
bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8\xff"); }
bool is_hdr(std::string_view bytes) { return bytes.starts_with("#?"); }
bool is_gif(std::string_view bytes) { return bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a"); }

/// Recognises TIFF and BigTIFF, in either byte order.
bool is_tiff(std::string_view bytes) {
  using std::operator""sv;
  return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}
bool is_exr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }
bool is_pfm(std::string_view bytes) { return bytes.starts_with("PF") || bytes.starts_with("Pf"); }

bool is_webp(std::string_view bytes) {
  return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

bool is_bmp(std::string_view bytes) { return bytes.starts_with("BM"); }

/// TGA has no signature, so this checks that the header's image type and bits per pixel are valid.
bool is_tga(std::string_view bytes) {
  const auto is_among = [&](size_t offset, std::string_view values) {
    return values.find(bytes[offset]) != values.npos;
  };
  return bytes.size() > 18 && (bytes[1] & ~1) == 0 && is_among(2, "\1\2\3\11\12\13") && is_among(16, "\10\17\20\30\40");
}

constexpr std::array decoders{
    Decoder{".png", is_png, measure_png, decode_png},
    Decoder{".jpg", is_jpeg, measure_with_stb, decode_with_stb},
    Decoder{".hdr", is_hdr, measure_hdr, decode_hdr},
    Decoder{".exr", is_exr, measure_exr, decode_exr},
    Decoder{".webp", is_webp, measure_webp, decode_webp},
    Decoder{".tif", is_tiff, measure_tiff, decode_tiff},
    Decoder{".gif", is_gif, measure_gif, decode_gif},
    Decoder{".pfm", is_pfm, measure_pfm, decode_pfm},
    Decoder{".bmp", is_bmp, measure_with_stb, decode_with_stb},
    Decoder{".ies", is_ies, measure_ies, decode_ies},
    Decoder{".tga", is_tga, measure_with_stb, decode_with_stb},
};

}  // namespace

void SizeLimit::check(int64_t width, int64_t height) const {
  if (allows(width, height)) return;
  const std::string cause = fmt::format("it claims {}x{} pixels, but may have from 1 to {} a side and {} in all", width,
                                        height, side, pixels);
  if (min(width, height) < 1) throw InputError(cause);
  throw ImageTooLarge(cause);
}

void check_file_length(std::string_view bytes, int64_t pixels, int64_t max_pixels_per_byte) {
  if (pixels > max_pixels_per_byte * std::ssize(bytes)) throw InputError("the file is cut short");
}

std::span<const Decoder> all_decoders() { return decoders; }

bool is_recognised(std::string_view bytes) {
  return std::ranges::any_of(decoders, [&](const Decoder& decoder) { return decoder.recognises(bytes); });
}

const Decoder& decoder_of(std::string_view bytes) {
  for (const Decoder& decoder : decoders) {
    if (decoder.recognises(bytes)) return decoder;
  }
  throw InputError(bytes.empty() ? "the file is empty"
                                 : "it is not PNG, JPEG, HDR, EXR, WebP, TIFF, GIF, PFM, BMP, TGA or IES");
}

}  // namespace twinray::codecs
