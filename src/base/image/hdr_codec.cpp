#include <array>
#include <cmath>
#include <sstream>

#include "base/error.h"
#include "base/image/codecs.h"

// The reader of Radiance HDR files, which hold lines of text, an empty line, the resolution, and scanlines of 8-bit
// mantissas with a shared exponent. stb's reader is not used, because it counts the decoded bytes in an int, which a
// 20,000-pixel-wide HDRI overflows.

namespace twinray::codecs {
namespace {

using Rgbe = std::array<uint8_t, 4>;

class HdrFile {
 public:
  explicit HdrFile(std::string_view bytes) : rest_(bytes) {
    for (std::string_view line; !(line = take_line()).empty();) {
      if (line.starts_with("FORMAT=") && line.find("rgbe") == std::string_view::npos)
        throw InputError("its colours are not RGBE");
    }
    std::istringstream resolution{std::string(take_line())};
    resolution.imbue(std::locale::classic());
    std::string rows;
    std::string columns;
    resolution >> rows >> height_ >> columns >> width_;
    if (!resolution || (rows != "-Y" && rows != "+Y") || (columns != "+X" && columns != "-X"))
      throw InputError("it has no resolution such as -Y 512 +X 1024");
    starts_below_ = rows == "+Y";
    starts_right_ = columns == "-X";
  }

  DecodedSize decoded_size() const { return DecodedSize::of(width_, height_, 3, sizeof(float)); }

  Texels decode() {
    constexpr int64_t max_pixels_per_byte = 16;  // Two bytes make a run of 127 in one of four channels.
    check_file_length(rest_, width_ * height_, max_pixels_per_byte);
    Texels texels = blank_texels<float>(static_cast<uint32_t>(width_), static_cast<uint32_t>(height_), 4);
    std::vector<Rgbe> row(width_);
    for (int64_t y = 0; y < height_; ++y) {
      read_row(row);
      if (starts_right_) std::ranges::reverse(row);
      float* sample = &samples_of<float>(texels)[4 * width_ * (starts_below_ ? height_ - 1 - y : y)];
      for (const Rgbe& pixel : row) {
        const float unit = pixel[3] == 0 ? 0 : std::ldexp(1.0f, pixel[3] - 136);
        for (int channel = 0; channel < 3; ++channel) *sample++ = static_cast<float>(pixel[channel]) * unit;
        *sample++ = 1;
      }
    }
    return texels;
  }

 private:
  [[noreturn]] static void fail_as_short() { throw InputError("the file is cut short"); }

  std::string_view take_line() {
    const size_t end = rest_.find('\n');
    if (end == std::string_view::npos) fail_as_short();
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return line.substr(0, line.find_last_not_of('\r') + 1);
  }

  uint8_t take_byte() {
    if (rest_.empty()) fail_as_short();
    const auto byte = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  Rgbe take_pixel() { return {take_byte(), take_byte(), take_byte(), take_byte()}; }

  void read_row(std::span<Rgbe> row) {
    const Rgbe first = take_pixel();
    if (row.size() < 8 || row.size() > 0x7fff || first[0] != 2 || first[1] != 2 || first[2] >= 128) {
      row.front() = first;
      for (Rgbe& pixel : row.subspan(1)) pixel = take_pixel();
      return;
    }
    if (first[2] * size_t{256} + first[3] != row.size()) throw InputError("a scanline has the wrong length");
    for (int channel = 0; channel < 4; ++channel) read_runs(row, channel);
  }

  void read_runs(std::span<Rgbe> row, int channel) {
    while (!row.empty()) {
      const uint8_t code = take_byte();
      const size_t count = code > 128 ? code - 128 : code;
      if (count == 0 || count > row.size()) throw InputError("a scanline has the wrong length");
      const uint8_t repeated = code > 128 ? take_byte() : 0;
      for (Rgbe& pixel : row.first(count)) pixel[channel] = code > 128 ? repeated : take_byte();
      row = row.subspan(count);
    }
  }

  std::string_view rest_;
  int64_t width_ = 0, height_ = 0;
  bool starts_below_ = false, starts_right_ = false;
};

}  // namespace

DecodedSize measure_hdr(std::string_view bytes) { return HdrFile(bytes).decoded_size(); }

Texels decode_hdr(std::string_view bytes, SizeLimit limit) {
  HdrFile file(bytes);
  limit.check(file.decoded_size().width, file.decoded_size().height);
  return file.decode();
}

}  // namespace twinray::codecs
