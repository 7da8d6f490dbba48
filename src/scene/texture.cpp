#include "scene/texture.h"

#include "base/math/bits.h"

namespace twinray {
namespace {

template <typename Sample>
bool has_alpha_below(const Texels& texels, Sample opaque) {
  for (size_t byte = 3 * sizeof(Sample); byte < texels.bytes.size(); byte += 4 * sizeof(Sample)) {
    Sample alpha{};
    std::memcpy(&alpha, &texels.bytes[byte], sizeof(Sample));
    if (alpha < opaque) return true;
  }
  return false;
}

bool find_transparency(const Texels& texels) {
  if (texels.channels != 4) return false;
  if (texels.depth == TexelDepth::byte) return has_alpha_below<uint8_t>(texels, UINT8_MAX);
  if (texels.depth == TexelDepth::word) return has_alpha_below<uint16_t>(texels, UINT16_MAX);
  return has_alpha_below(texels, 1.0f);
}

}  // namespace

TextureImage::TextureImage(std::string name, std::string file_bytes)
    : TextureImage(std::move(name), std::move(file_bytes), Undecoded{}) {
  decode();
}

void TextureImage::decode() {
  texels_ = decode_texels(file_bytes_);
  has_transparency_ = find_transparency(texels_);
}

}  // namespace twinray
