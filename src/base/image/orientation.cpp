#include "base/image/orientation.h"

#include <libexif/exif-data.h>

#include <cstring>
#include <memory>

namespace twinray {
namespace {

uint32_t orientation_in(std::string_view file_bytes) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(file_bytes.data()),
                              static_cast<unsigned>(file_bytes.size())),
      exif_data_unref);
  const ExifEntry* const entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry != nullptr && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(data.get())) : 1;
}

}  // namespace

std::optional<Texels> apply_orientation(const Texels& texels, uint32_t orientation) {
  if (orientation < 2 || orientation > 8) return std::nullopt;
  const bool transposes = orientation >= 5;
  const bool flips_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  Texels upright = texels;
  if (transposes) std::swap(upright.width, upright.height);
  const size_t size = texels.bytes.size() / texels.width / texels.height;
  for (size_t y = 0; y < texels.height; ++y) {
    for (size_t x = 0; x < texels.width; ++x) {
      const size_t across = flips_x ? texels.width - 1 - x : x;
      const size_t down = flips_y ? texels.height - 1 - y : y;
      const size_t place = transposes ? across * upright.width + down : down * upright.width + across;
      std::memcpy(&upright.bytes[place * size], &texels.bytes[(y * texels.width + x) * size], size);
    }
  }
  return upright;
}

std::optional<Texels> apply_exif_orientation(const Texels& texels, std::string_view file_bytes) {
  return apply_orientation(texels, orientation_in(file_bytes));
}

}  // namespace twinray
