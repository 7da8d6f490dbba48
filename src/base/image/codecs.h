#pragma once

#include <string>
#include <string_view>

#include "base/image/image_file.h"

// Between images and the bytes of their files. Decoders throw InputError with the cause; the caller adds the path.

namespace twinray::codecs {

/// The most pixels in a file. It also keeps the byte counts inside stb_image_write, which are ints, from overflowing.
inline constexpr uint64_t max_pixels = 1U << 28;

/// For a decoder to call before it allocates what a header asks for.
void check_claimed_size(int64_t width, int64_t height);

std::string encode_png(const Image& image, const Display& display);
std::string encode_jpeg(const Image& image, const Display& display);
std::string encode_hdr(const Image& image);
Image decode_with_stb(std::string_view bytes);

std::string encode_exr(const Image& image, const ImageMetadata& metadata);
Image decode_exr(std::string_view bytes);

std::string encode_pfm(const Image& image);
Image decode_pfm(std::string_view bytes);

}  // namespace twinray::codecs
