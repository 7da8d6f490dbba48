#include <half.h>
#include <tiffio.h>

#include <cstring>
#include <memory>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/color/primaries.h"
#include "base/image/orientation.h"

namespace twinray::codecs {
namespace {

/// A TIFF file in memory, open at its first image.
class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes), tiff_(open(), TIFFClose) {
    if (!tiff_) fail();
    width_ = field<uint32_t>(TIFFTAG_IMAGEWIDTH);
    height_ = field<uint32_t>(TIFFTAG_IMAGELENGTH);
    samples_ = field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    bits_ = field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
    is_float_ = field<uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
    orientation_ = field<uint16_t>(TIFFTAG_ORIENTATION);

    const auto photometric = field<uint16_t>(TIFFTAG_PHOTOMETRIC);
    const uint32_t colors = photometric == PHOTOMETRIC_RGB ? 3 : 1;
    const bool has_usual_depth = bits_ == 16 || bits_ == (is_float_ ? 32 : 8);
    is_grey_or_rgb_ = (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_MINISBLACK) && has_usual_depth &&
                      samples_ >= colors;
    uint16_t extras = 0;
    const uint16_t* extra_types = nullptr;
    TIFFGetFieldDefaulted(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &extra_types);
    is_associated_ = extras > 0 && extra_types[0] == EXTRASAMPLE_ASSOCALPHA;
    const bool has_alpha = extras > 0 && extra_types[0] != EXTRASAMPLE_UNSPECIFIED;
    channels_ = is_grey_or_rgb_ ? min(samples_, colors + (has_alpha ? 1 : 0)) : 4;
    if (has_alpha && extras < samples_ && bits_ == 8) alpha_sample_ = samples_ - extras;
  }

  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  DecodedSize decoded_size() const {
    return DecodedSize::of(width_, height_, channels_, is_grey_or_rgb_ ? (is_float_ ? 4 : bits_ / 8) : 1);
  }

  Texels decode() {
    Texels texels = decode_as_stored();
    if (std::optional<Texels> upright = apply_orientation(texels, orientation_)) texels = std::move(*upright);
    return texels;
  }

 private:
  TIFF* open() {
    const auto read = [](thandle_t self, void* data, tmsize_t size) {
      auto& file = *static_cast<TiffFile*>(self);
      const size_t count = file.bytes_.copy(static_cast<char*>(data), size, min(file.offset_, file.bytes_.size()));
      file.offset_ += count;
      return static_cast<tmsize_t>(count);
    };
    const auto write = [](thandle_t /*self*/, void* /*data*/, tmsize_t /*size*/) { return tmsize_t{0}; };
    const auto seek = [](thandle_t self, toff_t offset, int from) -> toff_t {
      auto& file = *static_cast<TiffFile*>(self);
      return file.offset_ = offset + (from == SEEK_CUR ? file.offset_ : (from == SEEK_END ? file.bytes_.size() : 0));
    };
    const auto close = [](thandle_t /*self*/) { return 0; };
    const auto size = [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->bytes_.size(); };
#if TIFFLIB_VERSION >= 20221213  // From 4.5 on, each file can have its own handlers.
    const auto silence = [](TIFF* /*tiff*/, void* /*data*/, const char* /*module*/, const char* /*format*/,
                            va_list /*arguments*/) { return 1; };
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), silence, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), silence, nullptr);
    return TIFFClientOpenExt("", "rm", this, read, write, seek, close, size, nullptr, nullptr, options.get());
#else
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
    return TIFFClientOpen("", "rm", this, read, write, seek, close, size, nullptr, nullptr);
#endif
  }

  [[noreturn]] static void fail() { throw InputError("its TIFF data are damaged, cut short or of an unknown kind"); }

  template <typename Value>
  Value field(uint32_t tag) const {
    Value value{};
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

  Texels decode_as_stored() {
    if (!is_grey_or_rgb_) return decode_as_rgba();
    if (is_float_) return bits_ == 16 ? decode_grey_or_rgb<half, float>() : decode_grey_or_rgb<float, float>();
    return bits_ == 8 ? decode_grey_or_rgb<uint8_t, uint8_t>() : decode_grey_or_rgb<uint16_t, uint16_t>();
  }

  /// Decodes palettes, YCbCr, CMYK and depths below 8 bits, which libtiff converts to 8-bit RGBA.
  Texels decode_as_rgba() {
    std::vector<uint32_t> pixels(size_t{width_} * height_);
    if (TIFFReadRGBAImageOriented(tiff_.get(), width_, height_, pixels.data(), orientation_, 1) == 0) fail();
    auto* const bytes = reinterpret_cast<uint8_t*>(pixels.data());
    if (alpha_sample_) {  // libtiff leaves these kinds opaque.
      const std::vector<uint8_t> stored = read_samples<uint8_t, uint8_t>(*alpha_sample_ + 1);
      for (size_t pixel = 0; pixel < pixels.size(); ++pixel)
        bytes[4 * pixel + 3] = stored[pixel * (*alpha_sample_ + 1) + *alpha_sample_];
    }
    return pack_texels(width_, height_, 4, bytes);
  }

  /// Reads the first `kept` samples of each pixel. A strip is read as a tile that is as wide as the image.
  template <typename Stored, typename Sample>
  std::vector<Sample> read_samples(uint32_t kept) {
    TIFF* const tiff = tiff_.get();
    const bool is_tiled = TIFFIsTiled(tiff) != 0;
    const bool is_planar = field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const uint32_t tile_width = is_tiled ? field<uint32_t>(TIFFTAG_TILEWIDTH) : width_;
    const uint32_t tile_height =
        is_tiled ? field<uint32_t>(TIFFTAG_TILELENGTH) : min(field<uint32_t>(TIFFTAG_ROWSPERSTRIP), height_);
    const uint32_t stride = is_planar ? 1 : samples_;
    constexpr uint32_t max_samples = 16;
    if (tile_width == 0 || tile_height == 0 || tile_width > width_ + 1024 || tile_height > height_ + 1024 ||
        stride > max_samples)
      fail();

    std::vector<Stored> block(size_t{tile_width} * tile_height * stride);
    std::vector<Sample> samples(size_t{width_} * height_ * kept);
    const auto copy_block = [&](uint32_t left, uint32_t top, uint16_t plane) {
      const auto room = static_cast<tmsize_t>(block.size() * sizeof(Stored));
      const tmsize_t got =
          is_tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block.data(), room)
                   : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block.data(), room);
      if (got <= 0) fail();
      for (uint32_t y = top; y < min(top + tile_height, height_); ++y) {
        for (uint32_t x = left; x < min(left + tile_width, width_); ++x) {
          std::copy_n(&block[(size_t{y - top} * tile_width + (x - left)) * stride], is_planar ? 1 : kept,
                      &samples[(size_t{y} * width_ + x) * kept + plane]);
        }
      }
    };
    const auto planes = static_cast<uint16_t>(is_planar ? kept : 1);
    for (uint16_t plane = 0; plane < planes; ++plane) {
      for (uint32_t top = 0; top < height_; top += tile_height) {
        for (uint32_t left = 0; left < width_; left += tile_width) copy_block(left, top, plane);
      }
    }
    return samples;
  }

  /// Decodes a grey or RGB image at its own bit depth.
  template <typename Stored, typename Sample>
  Texels decode_grey_or_rgb() {
    std::vector<Sample> samples = read_samples<Stored, Sample>(channels_);
    if (field<uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT) drop_sign<Sample>(samples);
    Texels texels = pack_texels(width_, height_, channels_, samples.data());
    if (is_associated_ && texels.channels == 4) unpremultiply<Sample>(texels);
    return texels;
  }

  /// Converts signed integers to unsigned ones. Their positive half is the range from black to white.
  template <typename Sample>
  static void drop_sign(std::span<Sample> samples) {
    if constexpr (std::integral<Sample>) {
      constexpr Sample largest = std::numeric_limits<Sample>::max() / 2;
      for (Sample& sample : samples) sample = sample > largest ? 0 : static_cast<Sample>(2 * sample + sample / largest);
    }
  }

  /// Divides integer colours by alpha. Floats are only marked as premultiplied.
  template <typename Sample>
  static void unpremultiply(Texels& texels) {
    if constexpr (std::floating_point<Sample>) {
      texels.is_premultiplied = true;
    } else {
      constexpr uint32_t white = std::numeric_limits<Sample>::max();
      const std::span samples = samples_of<Sample>(texels);
      for (size_t index = 0; index < samples.size(); ++index) {
        const uint32_t alpha = samples[index | 3];
        if (index % 4 < 3 && alpha > 0)
          samples[index] = static_cast<Sample>(min((samples[index] * white + alpha / 2) / alpha, white));
      }
    }
  }

  std::string_view bytes_;
  size_t offset_ = 0;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_;
  uint32_t width_ = 0, height_ = 0;
  uint32_t samples_ = 0;   ///< Samples per pixel in the file.
  uint32_t channels_ = 0;  ///< How many of those samples are read.
  uint32_t bits_ = 0;
  std::optional<uint32_t> alpha_sample_;  ///< The index of alpha among a pixel's samples, if those are bytes.
  uint16_t orientation_ = ORIENTATION_TOPLEFT;
  bool is_float_ = false;
  bool is_grey_or_rgb_ = false;
  bool is_associated_ = false;  ///< TIFF's word for premultiplied alpha.
};

/// A file in memory that libtiff writes to.
struct TiffOutput {
  std::string bytes;
  size_t offset = 0;

  TIFF* open(bool is_big) {
    const auto read = [](thandle_t /*self*/, void* /*data*/, tmsize_t /*size*/) { return tmsize_t{0}; };
    const auto write = [](thandle_t self, void* data, tmsize_t size) {
      auto& file = *static_cast<TiffOutput*>(self);
      file.bytes.resize(max<size_t>(file.bytes.size(), file.offset + size));
      std::memcpy(&file.bytes[file.offset], data, size);
      file.offset += size;
      return size;
    };
    const auto seek = [](thandle_t self, toff_t distance, int from) -> toff_t {
      auto& file = *static_cast<TiffOutput*>(self);
      return file.offset = distance + (from == SEEK_CUR ? file.offset : (from == SEEK_END ? file.bytes.size() : 0));
    };
    const auto close = [](thandle_t /*self*/) { return 0; };
    const auto size = [](thandle_t self) -> toff_t { return static_cast<TiffOutput*>(self)->bytes.size(); };
    return TIFFClientOpen("", is_big ? "w8" : "w", this, read, write, seek, close, size, nullptr, nullptr);
  }
};

}  // namespace

std::string encode_tiff(const Texels& texels, const Display* display) {
  TiffOutput output;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(output.open(texels.bytes.size() > INT32_MAX), TIFFClose);
  if (!tiff) throw std::bad_alloc();
  const size_t row_size = texels.bytes.size() / texels.height;
  const auto set = [&](uint32_t tag, size_t value) { TIFFSetField(tiff.get(), tag, static_cast<uint32_t>(value)); };
  set(TIFFTAG_IMAGEWIDTH, texels.width);
  set(TIFFTAG_IMAGELENGTH, texels.height);
  set(TIFFTAG_SAMPLESPERPIXEL, texels.channels);
  set(TIFFTAG_BITSPERSAMPLE, 8 * row_size / texels.width / texels.channels);
  set(TIFFTAG_SAMPLEFORMAT, texels.depth == TexelDepth::real ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  set(TIFFTAG_PHOTOMETRIC, texels.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_ROWSPERSTRIP, display != nullptr ? 16 : 1);
  if (display != nullptr) {
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  }
  if (display != nullptr && !display->uses_ocio()) {
    const Primaries rec709;
    const std::array<Vec2, 4> points{rec709.red, rec709.green, rec709.blue, rec709.white};
    TIFFSetField(tiff.get(), TIFFTAG_PRIMARYCHROMATICITIES, points.data());
    TIFFSetField(tiff.get(), TIFFTAG_WHITEPOINT, &points.back());
  }
  const uint16_t alpha = texels.is_premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  if (texels.channels == 4) TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, 1, &alpha);

  std::vector<uint8_t> row(row_size);  // libtiff may change what it is given.
  for (uint32_t y = 0; y < texels.height; ++y) {
    std::copy_n(&texels.bytes[y * row_size], row_size, row.begin());
    if (TIFFWriteScanline(tiff.get(), row.data(), y, 0) < 0) throw OutputError("the TIFF could not be encoded");
  }
  tiff.reset();
  return std::move(output.bytes);
}

DecodedSize measure_tiff(std::string_view bytes) { return TiffFile(bytes).decoded_size(); }

Texels decode_tiff(std::string_view bytes, SizeLimit limit) {
  TiffFile file(bytes);
  const DecodedSize size = file.decoded_size();
  limit.check(size.width, size.height);
  constexpr int64_t max_pixels_per_byte = 1 << 15;  // Beyond what deflate, LZW and the fax codes make of a blank page.
  check_file_length(bytes, size.width * size.height, max_pixels_per_byte);
  return file.decode();
}

}  // namespace twinray::codecs
