#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfChromaticities.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>
#include <ImfXdr.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/color/primaries.h"
#include "base/image/exr_common.h"

namespace twinray::codecs {
namespace {

constexpr std::array color_channels{"R", "G", "B"};

/// A file in memory, which OpenEXR's own stream would copy twice.
class MemoryInput final : public Imf::IStream {
 public:
  explicit MemoryInput(std::string_view bytes) : Imf::IStream("the file"), bytes_(bytes) {}

  bool read(char* data, int size) override {
    if (offset_ > bytes_.size() || bytes_.size() - offset_ < static_cast<size_t>(size))
      throw Iex::InputExc("the file is cut short");
    offset_ += bytes_.copy(data, size, offset_);
    return offset_ < bytes_.size();
  }

  uint64_t tellg() override { return offset_; }
  void seekg(uint64_t offset) override { offset_ = offset; }

 private:
  std::string_view bytes_;
  uint64_t offset_ = 0;
};

/// Reads the header on its own, since opening an Imf::InputFile already allocates by the size that the header claims.
Imf::Header header_of(std::string_view bytes) try {
  MemoryInput stream(bytes);
  int magic = 0;
  int version = 0;
  Imf::Xdr::read<Imf::StreamIO>(stream, magic);
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  Imf::Header header;
  header.readFrom(stream, version);
  return header;
} catch (const Iex::BaseExc& error) {
  throw InputError(error.what());
}

std::array<int64_t, 2> size_of(const Imath::Box2i& window) {
  return {int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1};
}

std::array<uint32_t, 2> checked_size(const Imath::Box2i& window, SizeLimit limit) {
  const auto [width, height] = size_of(window);
  limit.check(width, height);
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

/// Chooses the layer that holds the main image, and returns the prefix of its channels' names. It prefers no prefix,
/// then Blender's "Combined", then any layer with R, G or B.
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
  std::vector<std::string> all;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) all.emplace_back(channel.name());
  if (all.size() == 1) return all;  // A height, a depth or a mask, whatever it is called.
  const std::optional<std::string> layer = choose_layer(channels);
  const bool is_grey = has("Y") && !has("RY") && layer != "";
  if (is_grey && has("A")) return {"Y", "A"};
  if (is_grey) return {"Y"};
  if (layer) return {*layer + "R", *layer + "G", *layer + "B", *layer + "A"};
  if (all.size() == 2 && has("A")) return {all[all[0] == "A" ? 1 : 0], "A"};
  throw InputError("its channels are neither R, G and B nor a single grey");
}

/// Crops or pads the data window to the display window, whose size is given. Texels with no data are zero.
Texels cut_to_display_window(const Texels& data, const Imf::Header& header, uint32_t width, uint32_t height) {
  const Imath::Box2i& from = header.dataWindow();
  const Imath::Box2i& to = header.displayWindow();
  Texels texels = blank_texels<float>(width, height, data.channels);
  texels.is_premultiplied = data.is_premultiplied;
  texels.is_interpreted = true;
  const int64_t texel_size = int64_t{sizeof(float)} * data.channels;
  const int64_t left = max(from.min.x, to.min.x);
  const int64_t columns = min(from.max.x, to.max.x) - left + 1;
  for (int64_t y = max(from.min.y, to.min.y); columns > 0 && y <= min(from.max.y, to.max.y); ++y) {
    std::copy_n(&data.bytes[((y - from.min.y) * data.width + left - from.min.x) * texel_size], columns * texel_size,
                &texels.bytes[((y - to.min.y) * width + left - to.min.x) * texel_size]);
  }
  return texels;
}

/// Converts texels from the file's primaries. Colours outside the gamut of Rec. 709 are clipped.
void convert_to_rec709(Texels& texels, const Imf::Chromaticities& own) {
  const auto point = [](const Imath::V2f& xy) { return glm::dvec2(xy.x, xy.y); };
  const auto matrix = Primaries{point(own.red), point(own.green), point(own.blue), point(own.white)}.to_rec709();
  if (!matrix || texels.channels != 4) return;
  texels.is_interpreted = true;
  const std::span samples = samples_of<float>(texels);
  for (size_t first = 0; first < samples.size(); first += 4) {
    const Rgb stored(samples[first], samples[first + 1], samples[first + 2]);
    const Rgb converted = is_finite(stored) ? max(Rgb(*matrix * DVec3(stored)), Rgb(0)) : stored;
    for (int channel = 0; channel < 3; ++channel) samples[first + channel] = converted[channel];
  }
}

/// Decodes the data window of a file whose header has been read by header_of().
Texels read_data_window(std::string_view bytes, const Imf::Header& header, SizeLimit limit) try {
  const Imath::Box2i& window = header.dataWindow();
  const auto [width, height] = checked_size(window, limit);

  MemoryInput stream(bytes);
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
  if (channels == 2) texels = pack_texels(texels.width, texels.height, channels, samples);
  texels.is_premultiplied = true;
  return texels;
} catch (const Iex::BaseExc& error) {
  throw InputError(error.what());
}

}  // namespace

DecodedSize measure_exr(std::string_view bytes) {
  const Imf::Header header = header_of(bytes);
  const auto [width, height] = size_of(header.displayWindow());
  return DecodedSize::of(width, height, std::ssize(choose_channels(header.channels())), sizeof(float));
}

Texels decode_exr(std::string_view bytes, SizeLimit limit) {
  const Imf::Header header = header_of(bytes);
  const auto [width, height] = checked_size(header.displayWindow(), limit);
  Texels texels = read_data_window(bytes, header, limit);
  texels.is_interpreted = texels.channels == 1 && choose_layer(header.channels()).has_value();
  if (header.dataWindow() != header.displayWindow()) texels = cut_to_display_window(texels, header, width, height);
  if (Imf::hasChromaticities(header)) convert_to_rec709(texels, Imf::chromaticities(header));
  return texels;
}

Texels decode_exr_data(std::string_view bytes, SizeLimit limit) {
  return read_data_window(bytes, header_of(bytes), limit);
}

ExrHeader decode_exr_header(std::string_view bytes, SizeLimit limit) {
  const Imf::Header header = header_of(bytes);
  const auto [width, height] = checked_size(header.dataWindow(), limit);

  ExrHeader found{width, height};
  for (auto entry = header.begin(); entry != header.end(); ++entry) {
    if (const auto* text = dynamic_cast<const Imf::StringAttribute*>(&entry.attribute()))
      found.metadata[entry.name()] = text->value();
  }
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry)
    found.channels.insert(entry.name());
  return found;
}

void decode_exr_channels(std::string_view bytes, std::span<const ExrChannel> targets) try {
  MemoryInput stream(bytes);
  Imf::InputFile file(stream, exr_thread_count());
  if (!file.isComplete()) throw InputError("the file is cut short");
  const Imath::Box2i& window = file.header().dataWindow();
  Imf::FrameBuffer slices;
  for (const ExrChannel& target : targets) slices.insert(target.name, slice_for(target, window));
  file.setFrameBuffer(slices);
  file.readPixels(window.min.y, window.max.y);
} catch (const Iex::BaseExc& error) {
  throw InputError(error.what());
}

}  // namespace twinray::codecs
