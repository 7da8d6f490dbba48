#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <ImfXdr.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/image/codecs.h"

namespace twinray::codecs {
namespace {

constexpr std::array color_channels{"R", "G", "B"};

/// Starts OpenEXR's pool of threads, unless the program has.
int compressing_threads() {
  static const int count = [] {
    const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    if (Imf::globalThreadCount() == 0 && allowed > 1)
      Imf::setGlobalThreadCount(static_cast<int>(min<size_t>(allowed, 32)));
    return Imf::globalThreadCount();
  }();
  return count;
}

void add_color_slices(Imf::FrameBuffer& slices, const Image& image, const Imath::Box2i& window) {
  for (int channel = 0; channel < 3; ++channel) {
    slices.insert(color_channels[channel], Imf::Slice::Make(Imf::FLOAT, &image.at(0, 0)[channel], window, sizeof(Rgb),
                                                            sizeof(Rgb) * image.width()));
  }
  if (!image.alpha().empty()) slices.insert("A", Imf::Slice::Make(Imf::FLOAT, image.alpha().data(), window));
}

/// Reads the header on its own, since opening a file already allocates by the size that it claims.
Imf::Header peek_at_header(Imf::IStream& stream) {
  int magic = 0;
  int version = 0;
  Imf::Xdr::read<Imf::StreamIO>(stream, magic);
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  Imf::Header header;
  header.readFrom(stream, version);
  stream.seekg(0);
  return header;
}

std::array<uint32_t, 2> checked_size(const Imf::Header& header, SizeLimit limit) {
  const Imath::Box2i& window = header.dataWindow();
  const int64_t width = int64_t{window.max.x} - window.min.x + 1;
  const int64_t height = int64_t{window.max.y} - window.min.y + 1;
  limit.check_claim(width, height);
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

/// What the names of the picture's channels start with, if any are R, G or B. Blender calls that layer "Combined".
std::optional<std::string> choose_layer(const Imf::ChannelList& channels) {
  std::set<std::string> layers;
  channels.layers(layers);
  std::vector<std::string> prefixes{""};
  for (const std::string& layer : layers) prefixes.push_back(layer + ".");
  std::ranges::stable_partition(prefixes,
                                [](const std::string& it) { return it.empty() || it.ends_with("Combined."); });
  for (const std::string& prefix : prefixes) {
    const auto has = [&](const char* name) { return channels.findChannel(prefix + name) != nullptr; };
    if (std::ranges::any_of(color_channels, has)) return prefix;
  }
  return std::nullopt;
}

/// The names of the channels to read, in the order that pack_texels() takes.
std::vector<std::string> choose_channels(const Imf::ChannelList& channels) {
  const auto has = [&](const char* name) { return channels.findChannel(name) != nullptr; };
  const std::optional<std::string> layer = choose_layer(channels);
  const bool is_grey = has("Y") && !has("RY") && layer != "";
  if (is_grey && has("A")) return {"Y", "A"};
  if (is_grey) return {"Y"};
  if (layer) return {*layer + "R", *layer + "G", *layer + "B", *layer + "A"};
  throw InputError("its channels are neither R, G and B nor a grey Y");
}

void add_slices(Imf::FrameBuffer& slices, std::span<const ExrChannel> channels, const Imath::Box2i& window) {
  for (const auto& [name, first, stride, is_whole] : channels)
    slices.insert(name, Imf::Slice::Make(is_whole ? Imf::UINT : Imf::FLOAT, first, window, stride));
}

}  // namespace

std::string encode_exr(const Image& image, const ImageMetadata& metadata, std::span<const ExrChannel> more) {
  const auto height = static_cast<int>(image.height());
  Imf::Header header(static_cast<int>(image.width()), height);
  header.compression() = Imf::ZIP_COMPRESSION;
  header.zipCompressionLevel() = 1;  // Trying harder finds nothing more in noisy floats.
  Imf::FrameBuffer slices;
  add_slices(slices, more, header.dataWindow());
  add_color_slices(slices, image, header.dataWindow());
  for (auto slice = slices.begin(); slice != slices.end(); ++slice)
    header.channels().insert(slice.name(), Imf::Channel(slice.slice().type));
  for (const auto& [name, text] : metadata) header.insert(name, Imf::StringAttribute(text));

  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header, compressing_threads());  // Its destructor writes the table of rows.
    file.setFrameBuffer(slices);
    file.writePixels(height);
  }
  return stream.str();
}

Texels decode_exr(std::string_view bytes, SizeLimit limit) try {
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  const Imf::Header header = peek_at_header(stream);
  const auto [width, height] = checked_size(header, limit);
  const Imath::Box2i& window = header.dataWindow();

  Imf::InputFile file(stream, 0);
  if (!file.isComplete()) throw InputError("the file is cut short");
  const std::vector names = choose_channels(header.channels());
  const auto channels = static_cast<uint32_t>(names.size());
  Texels texels = blank_texels<float>(width, height, channels);
  const float* samples = samples_of<float>(texels).data();

  Imf::FrameBuffer slices;
  const size_t stride = sizeof(float) * channels;
  for (uint32_t channel = 0; channel < channels; ++channel) {
    Imf::Slice slice = Imf::Slice::Make(Imf::FLOAT, samples + channel, window, stride, stride * texels.width);
    slice.fillValue = channel == 3 ? 1 : 0;  // For a channel that the file lacks.
    slices.insert(names[channel], slice);
  }
  file.setFrameBuffer(slices);
  file.readPixels(window.min.y, window.max.y);
  if (channels == 2) return pack_texels(texels.width, texels.height, channels, samples);
  return texels;
} catch (const Iex::BaseExc& error) {
  throw InputError(error.what());
}

ExrHeader decode_exr_header(std::string_view bytes, SizeLimit limit) try {
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  const Imf::Header header = peek_at_header(stream);
  const auto [width, height] = checked_size(header, limit);

  ExrHeader found{width, height};
  for (auto entry = header.begin(); entry != header.end(); ++entry) {
    if (const auto* text = dynamic_cast<const Imf::StringAttribute*>(&entry.attribute()))
      found.metadata[entry.name()] = text->value();
  }
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry)
    found.channels.insert(entry.name());
  return found;
} catch (const Iex::BaseExc& error) {
  throw InputError(error.what());
}

void decode_exr_channels(std::string_view bytes, std::span<const ExrChannel> targets) try {
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  Imf::InputFile file(stream, compressing_threads());
  if (!file.isComplete()) throw InputError("the file is cut short");
  const Imath::Box2i& window = file.header().dataWindow();
  Imf::FrameBuffer slices;
  add_slices(slices, targets, window);
  file.setFrameBuffer(slices);
  file.readPixels(window.min.y, window.max.y);
} catch (const Iex::BaseExc& error) {
  throw InputError(error.what());
}

}  // namespace twinray::codecs
