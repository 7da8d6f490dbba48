#pragma once

#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/image/image.h"

namespace twinray {

enum class TexelDepth : uint8_t { byte, word, real };  // 8 bits, 16 bits, 32-bit float

/// The samples of an image at the depth of its file, with no colour conversion.
struct Texels {
  uint32_t width, height;
  uint32_t channels;  ///< 1 for grey with no alpha, or 4 for RGBA. Alpha is opaque if the file has none.
  TexelDepth depth;
  std::vector<uint8_t> bytes;     ///< Row by row from the top left, in native byte order.
  uint64_t repaired = 0;          ///< How many texels were clamped for being NaN, negative, infinite or above 1e18.
  bool is_premultiplied = false;  ///< The colours have been multiplied by alpha. Only floats may be.

  /// The texels are not simply those that the file stores: they were cut to a display window, converted from other
  /// primaries, taken from a lone red channel, or infinite.
  bool is_interpreted = false;
};

/// Reads PNG, JPEG, HDR, EXR, WebP, TIFF, GIF, PFM, BMP, TGA or IES, whichever the bytes hold, of up to 2^29 texels and
/// 65,536 a side. Of an EXR it takes the display window, in Rec. 709. Throws InputError with the cause; the caller adds
/// the path. Safe to call from any thread.
Texels decode_texels(std::string_view file_bytes);

/// Returns how many bytes decode_texels() would give, from the header alone. Throws ImageTooLarge past the size limit,
/// and InputError for a bad header.
uint64_t decoded_size(std::string_view file_bytes);

class ImageTooLarge : public InputError {
 public:
  using InputError::InputError;
};

/// Divides the colours by alpha, if they are premultiplied. Colours with an alpha of 0 stay as they are.
Texels with_straight_alpha(Texels texels);

/// Whether the file's first bytes are those of a format that decode_texels() reads.
bool is_known_image(std::string_view file_bytes);

/// Returns the extension of the file's format, such as ".png", judging by its first bytes. Throws InputError if the
/// format is unknown.
std::string_view extension_of(std::string_view file_bytes);

/// Makes texels from samples with 1 to 4 channels: grey, grey and alpha, RGB or RGBA. Alpha is straight. Floats are
/// clamped as decode_texels() does. Throws InputError past the size limit.
Texels texels_from(uint32_t width, uint32_t height, uint32_t channels, TexelDepth depth, const void* samples);

/// Returns a file that decodes to the texels of texels_from(): a PNG or, for floats, a TIFF, which unlike an EXR can
/// hold straight alpha.
std::string encode_texels(const Texels& texels);

/// Converts an image to opaque RGBA floats, and clamps invalid values as decode_texels() does.
Texels texels_of(const Image& image);

}  // namespace twinray
