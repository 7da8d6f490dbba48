#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <locale>
#include <sstream>

#include "base/error.h"
#include "base/image/codecs.h"

// A Portable Float Map is the text "PF WIDTH HEIGHT SCALE" ("Pf" for grey), one blank, and the rows from the bottom up.
// A negative scale says that the floats are little-endian.

namespace twinray::codecs {
namespace {

static_assert(std::endian::native == std::endian::little);

struct PfmHeader {
  int channels;
  int64_t width, height;
  float scale;
  size_t length;
};

PfmHeader read_pfm_header(std::string_view bytes) {
  constexpr size_t longest_header = 256;
  std::istringstream text{std::string(bytes.substr(0, longest_header))};
  text.imbue(std::locale::classic());

  PfmHeader header{};
  std::string magic;
  text >> magic >> header.width >> header.height >> header.scale;
  text.ignore();
  if (!text.good() || (magic != "PF" && magic != "Pf") || header.scale == 0) throw InputError("it has no PFM header");
  header.channels = magic == "PF" ? 3 : 1;
  header.length = text.tellg();
  return header;
}

}  // namespace

std::string encode_pfm(const Image& image) {
  std::string bytes = fmt::format("PF\n{} {}\n-1.0\n", image.width(), image.height());
  bytes.reserve(bytes.size() + image.pixels().size_bytes());
  for (uint32_t y = image.height(); y-- > 0;) {
    bytes.append(reinterpret_cast<const char*>(&image.at(0, y)), sizeof(Rgb) * image.width());
  }
  return bytes;
}

DecodedSize measure_pfm(std::string_view bytes) {
  const PfmHeader header = read_pfm_header(bytes);
  return DecodedSize::of(header.width, header.height, header.channels, sizeof(float));
}

Texels decode_pfm(std::string_view bytes, SizeLimit limit) {
  const PfmHeader header = read_pfm_header(bytes);
  limit.check(header.width, header.height);
  bytes.remove_prefix(header.length);
  if (bytes.size() < sizeof(float) * header.channels * header.width * header.height) {
    throw InputError("the file is cut short");
  }

  const auto next_sample = [&] {
    std::array<char, sizeof(float)> sample{};
    bytes.remove_prefix(bytes.copy(sample.data(), sample.size()));
    if (header.scale > 0) std::ranges::reverse(sample);
    return std::bit_cast<float>(sample) * abs(header.scale);
  };
  const auto width = static_cast<uint32_t>(header.width);
  const auto height = static_cast<uint32_t>(header.height);
  const size_t row_length = size_t{width} * header.channels;
  std::vector<float> samples(row_length * height);
  for (uint32_t y = height; y-- > 0;) std::generate_n(&samples[y * row_length], row_length, next_sample);
  return pack_texels(width, height, header.channels, samples.data());
}

}  // namespace twinray::codecs
