#include <gif_lib.h>

#include <array>
#include <memory>

#include "base/error.h"
#include "base/image/codecs.h"

namespace twinray::codecs {
namespace {

/// A GIF file in memory, open at its first frame.
class GifFile {
 public:
  explicit GifFile(std::string_view bytes) : rest_(bytes) {
    const auto read = [](GifFileType* self, GifByteType* data, int size) {
      auto& rest = *static_cast<std::string_view*>(self->UserData);
      const size_t count = rest.copy(reinterpret_cast<char*>(data), size);
      rest.remove_prefix(count);
      return static_cast<int>(count);
    };
    file_.reset(DGifOpen(&rest_, read, nullptr));
    check(file_ ? GIF_OK : GIF_ERROR);
    for (GifRecordType record = next_record(); record != IMAGE_DESC_RECORD_TYPE; record = next_record()) {
      check(record == EXTENSION_RECORD_TYPE ? GIF_OK : GIF_ERROR);
      read_extension();
    }
    check(DGifGetImageDesc(file_.get()));
  }

  GifFile(const GifFile&) = delete;
  GifFile& operator=(const GifFile&) = delete;
  ~GifFile() = default;

  /// The size covers both the logical screen and the frame, since some writers give a screen that is too small or
  /// empty.
  DecodedSize decoded_size() const {
    const GifImageDesc& frame = file_->Image;
    return {max(file_->SWidth, frame.Left + frame.Width), max(file_->SHeight, frame.Top + frame.Height), 4};
  }

  /// Decodes the frame into the texels. Those that it does not cover stay transparent.
  void draw_on(Texels& texels) {
    const GifImageDesc& frame = file_->Image;
    const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : file_->SColorMap;
    check(palette != nullptr && frame.Width > 0 ? GIF_OK : GIF_ERROR);
    std::vector<GifPixelType> indices(frame.Width);
    const auto draw_rows = [&](int first, int step) {
      for (int y = first; y < frame.Height; y += step) {
        check(DGifGetLine(file_.get(), indices.data(), frame.Width));
        uint8_t* texel = &texels.bytes[4 * (static_cast<size_t>(frame.Top + y) * texels.width + frame.Left)];
        for (const int index : indices) {
          const GifColorType color = index < palette->ColorCount ? palette->Colors[index] : GifColorType{};
          const uint8_t alpha = index == control_.TransparentColor ? 0 : 255;
          texel = std::ranges::copy(std::array{color.Red, color.Green, color.Blue, alpha}, texel).out;
        }
      }
    };
    if (!frame.Interlace) return draw_rows(0, 1);
    for (const auto& [first, step] : {std::pair{0, 8}, {4, 8}, {2, 4}, {1, 2}}) draw_rows(first, step);
  }

 private:
  struct Close {
    void operator()(GifFileType* file) const { DGifCloseFile(file, nullptr); }
  };

  void check(int status) const {
    if (status != GIF_OK) throw InputError(rest_.empty() ? "the file is cut short" : "its GIF data are damaged");
  }

  GifRecordType next_record() {
    GifRecordType record{};
    check(DGifGetRecordType(file_.get(), &record));
    return record;
  }

  void read_extension() {
    int code = 0;
    GifByteType* block = nullptr;
    check(DGifGetExtension(file_.get(), &code, &block));
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) DGifExtensionToGCB(block[0], block + 1, &control_);
    while (block != nullptr) check(DGifGetExtensionNext(file_.get(), &block));
  }

  std::string_view rest_;
  std::unique_ptr<GifFileType, Close> file_;
  GraphicsControlBlock control_{.TransparentColor = NO_TRANSPARENT_COLOR};
};

}  // namespace

DecodedSize measure_gif(std::string_view bytes) { return GifFile(bytes).decoded_size(); }

Texels decode_gif(std::string_view bytes, SizeLimit limit) {
  GifFile file(bytes);
  const DecodedSize size = file.decoded_size();
  limit.check(size.width, size.height);
  constexpr int64_t max_pixels_per_byte = 4096;  // No LZW code stands for more pixels.
  check_file_length(bytes, size.width * size.height, max_pixels_per_byte);
  Texels texels = blank_texels<uint8_t>(static_cast<uint32_t>(size.width), static_cast<uint32_t>(size.height), 4);
  file.draw_on(texels);
  return texels;
}

}  // namespace twinray::codecs
