#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <OpenEXRConfig.h>
#include <half.h>

#include <list>

#include "base/image/codecs.h"
#include "base/image/color/primaries.h"
#include "base/image/exr_common.h"

namespace twinray::codecs {
namespace {

/// An OpenEXR stream that writes to a file descriptor. It keeps the first failure for finish() to throw, because
/// OpenEXR makes its last write in a destructor, which would swallow the exception.
class FileOutput final : public Imf::OStream {
 public:
  explicit FileOutput(const FileDescriptor& file) : Imf::OStream("the file"), file_(file) {}

  void write(const char* data, int size) override {
    offset_ += size;
    try {
      if (!failure_) file_.write({data, static_cast<size_t>(size)});
    } catch (const std::system_error&) {
      failure_ = std::current_exception();
    }
  }

  uint64_t tellp() override { return offset_; }
  void seekp(uint64_t offset) override { lseek(file_.number(), static_cast<off_t>(offset_ = offset), SEEK_SET); }

  void finish() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  const FileDescriptor& file_;
  uint64_t offset_ = 0;
  std::exception_ptr failure_;
};

Primaries primaries_of(ColorSpace space) {
  return space == ColorSpace::rec709 ? Primaries()
                                     : (space == ColorSpace::acescg ? acescg_primaries : rec2020_primaries);
}

/// Tags the colour space by its chromaticities, and by the name that the ASWF's Color Interop Forum gives it.
void tag_color_space(Imf::Header& header, ColorSpace space) {
  const auto point = [](Vec2 xy) { return Imath::V2f(xy.x, xy.y); };
  const auto [red, green, blue, white] = primaries_of(space);
  Imf::addChromaticities(header, {point(red), point(green), point(blue), point(white)});
  constexpr std::array names{"lin_rec709_scene", "lin_ap1_scene", "lin_rec2020_scene"};
  header.insert("colorInteropID", Imf::StringAttribute(names.at(static_cast<size_t>(space))));
}

/// Gives OpenEXR the channels, and keeps copies of those that must be converted first.
class ExrSlices {
 public:
  ExrSlices(const Imath::Box2i& window, size_t pixels, const ImageEncoding& encoding)
      : window_(window), pixels_(pixels), is_half_(encoding.half) {
    if (const auto to_rec709 = primaries_of(encoding.color_space).to_rec709())
      from_rec709_ = rows_of(glm::inverse(*to_rec709));
  }

  void add(ExrChannel channel) {
    if (channel.kind == ExrChannel::Kind::color && from_rec709_) {
      const int index = colors_++ % 3;
      const std::array rows{from_rec709_->x, from_rec709_->y, from_rec709_->z};
      channel = converted(channel, floats_, [&](const float* value) {
        const float* red = value - index;
        return dot(rows.at(index), Rgb(red[0], red[1], red[2]));
      });
    }
    const bool is_half =
        is_half_ && (channel.kind == ExrChannel::Kind::color || channel.kind == ExrChannel::Kind::alpha);
    if (is_half)
      channel =
          converted(channel, halves_, [](const float* value) { return clamp<float>(*value, -HALF_MAX, HALF_MAX); });
    buffer.insert(channel.name,
                  is_half ? Imf::Slice::Make(Imf::HALF, channel.first, window_) : slice_for(channel, window_));
  }

  Imf::FrameBuffer buffer;

 private:
  template <typename Value>
  ExrChannel converted(const ExrChannel& channel, std::list<std::vector<Value>>& copies, auto convert) const {
    std::vector<Value>& copy = copies.emplace_back(pixels_);
    const size_t step = channel.stride / sizeof(float);
    for (size_t pixel = 0; pixel < pixels_; ++pixel)
      copy[pixel] = convert(static_cast<const float*>(channel.first) + pixel * step);
    return {channel.name, copy.data(), sizeof(Value), channel.kind};
  }

  Imath::Box2i window_;
  size_t pixels_;
  bool is_half_;
  std::optional<Matrix3> from_rec709_;
  int colors_ = 0;
  std::list<std::vector<float>> floats_;
  std::list<std::vector<half>> halves_;
};

void encode_to(Imf::OStream& stream, const Image& image, const ImageMetadata& metadata, const FileLayout& layout) {
  const auto [x, y, width, height] = layout.crop.value_or(CropWindow{0, 0, image.width(), image.height()});
  const Imath::V2i corner(static_cast<int>(x), static_cast<int>(y));
  const Imath::V2i size(static_cast<int>(image.width()), static_cast<int>(image.height()));
  Imf::Header header(static_cast<int>(width), static_cast<int>(height), {corner, corner + size - Imath::V2i(1)});
  constexpr std::array compressions{Imf::NO_COMPRESSION,  Imf::RLE_COMPRESSION, Imf::ZIPS_COMPRESSION,
                                    Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION, Imf::DWAA_COMPRESSION,
                                    Imf::DWAB_COMPRESSION};
  header.compression() = compressions.at(static_cast<size_t>(layout.encoding.compression));
#if OPENEXR_VERSION_MAJOR >= 3       // Ubuntu 22.04 has 2.5.
  header.zipCompressionLevel() = 1;  // Higher levels do not compress noisy floats any better.
#endif
  tag_color_space(header, layout.encoding.color_space);

  ExrSlices slices(header.dataWindow(), image.pixels().size(), layout.encoding);
  for (const ExrChannel& channel : layout.extra_channels) slices.add(channel);
  for (const ExrChannel& channel : channels_of(image, "")) slices.add(channel);
  for (auto slice = slices.buffer.begin(); slice != slices.buffer.end(); ++slice)
    header.channels().insert(slice.name(), Imf::Channel(slice.slice().type));
  for (const auto& [name, text] : metadata) header.insert(name, Imf::StringAttribute(text));

  Imf::OutputFile file(stream, header, exr_thread_count());  // Its destructor writes the table of rows.
  file.setFrameBuffer(slices.buffer);
  file.writePixels(size.y);
}

}  // namespace

std::string encode_exr(const Image& image, const ImageMetadata& metadata, const FileLayout& layout) {
  Imf::StdOSStream stream;
  encode_to(stream, image, metadata, layout);
  return stream.str();
}

void write_exr(const FileDescriptor& file, const Image& image, const ImageMetadata& metadata,
               const FileLayout& layout) {
  FileOutput stream(file);
  encode_to(stream, image, metadata, layout);
  stream.finish();
}

}  // namespace twinray::codecs
