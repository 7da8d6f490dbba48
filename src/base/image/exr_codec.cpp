#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/image/codecs.h"

namespace twinray::codecs {
namespace {

constexpr std::array color_channels{"R", "G", "B"};

/// Where one channel of the image's pixels lies, for a file whose pixels fill `window`.
Imf::Slice slice_of(const Image& image, int channel, const Imath::Box2i& window) {
  return Imf::Slice::Make(Imf::FLOAT, &image.at(0, 0)[channel], window, sizeof(Rgb), sizeof(Rgb) * image.width());
}

Imf::FrameBuffer color_slices(const Image& image, const Imath::Box2i& window) {
  Imf::FrameBuffer slices;
  for (int channel = 0; channel < 3; ++channel)
    slices.insert(color_channels[channel], slice_of(image, channel, window));
  return slices;
}

}  // namespace

std::string encode_exr(const Image& image, const ImageMetadata& metadata) {
  const auto height = static_cast<int>(image.height());
  Imf::Header header(static_cast<int>(image.width()), height);
  header.compression() = Imf::ZIP_COMPRESSION;
  for (const char* name : color_channels) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  for (const auto& [name, text] : metadata) header.insert(name, Imf::StringAttribute(text));

  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);  // Its destructor writes the table of rows.
    file.setFrameBuffer(color_slices(image, header.dataWindow()));
    file.writePixels(height);
  }
  return stream.str();
}

Image decode_exr(std::string_view bytes) try {
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  Imf::InputFile file(stream);

  const Imath::Box2i window = file.header().dataWindow();
  const int64_t width = int64_t{window.max.x} - window.min.x + 1;
  const int64_t height = int64_t{window.max.y} - window.min.y + 1;
  check_claimed_size(width, height);
  if (!file.isComplete()) throw InputError("the file is cut short");

  const auto has = [&](const char* name) { return file.header().channels().findChannel(name) != nullptr; };
  const bool is_grey = std::ranges::none_of(color_channels, has);
  if (is_grey && (!has("Y") || has("RY"))) throw InputError("its channels are neither R, G and B nor a grey Y");

  Image image(static_cast<uint32_t>(width), static_cast<uint32_t>(height));
  Imf::FrameBuffer grey_slice;
  grey_slice.insert("Y", slice_of(image, 0, window));
  file.setFrameBuffer(is_grey ? grey_slice : color_slices(image, window));
  file.readPixels(window.min.y, window.max.y);
  if (is_grey) {
    for (Rgb& pixel : image.pixels()) pixel = Rgb(pixel.x);
  }
  return image;
} catch (const Iex::BaseExc& error) {
  throw InputError(error.what());
}

}  // namespace twinray::codecs
