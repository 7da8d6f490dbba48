// Reading and writing a checkpoint's EXR file. docs/farms.md has the format.

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "app/session/output/checkpoint.h"
#include "app/session/output/checkpoint_aovs.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/image/codecs.h"
#include "base/in_quotes.h"
#include "base/read_file.h"
#include "scene/common/limits.h"

namespace twinray {
namespace {

constexpr std::string_view format_version = "2";
constexpr const char* version_key = "twinray:checkpoint";
constexpr const char* corner_key = "twinray:checkpoint.corner";
constexpr const char* coverage_key = "twinray:checkpoint.samples";
constexpr const char* alpha_key = "twinray:checkpoint.alpha";
constexpr const char* layers_key = "twinray:checkpoint.layers";
constexpr const char* groups_key = "twinray:checkpoint.light_groups";
constexpr const char* checksum_key = "twinray:checkpoint.checksum";
constexpr std::string_view fingerprint_prefix = "twinray:fingerprint.";

/// `stopped` has a 1 for each pixel that adaptive sampling has stopped.
std::vector<ExrChannel> channels_of(const Film& film, const std::vector<uint32_t>& stopped) {
  constexpr auto integer = ExrChannel::Kind::integer;
  std::vector<ExrChannel> channels{{"film.count", film.counts.data(), 4, integer},
                                   {"film.background", film.background_counts.data(), 4, integer},
                                   {"film.stopped", stopped.data(), 4, integer}};
  for (size_t plane = 0; plane < film.shape.planes(); ++plane) {
    const std::string name = plane < 6 ? (plane < 3 ? "sum" : "square") : fmt::format("layer{}", plane / 3 - 2);
    const std::span bytes = std::as_bytes(std::span(film.sums).subspan(plane * film.counts.size()));
    for (size_t word = 0; word < 4; ++word) {
      channels.push_back({fmt::format("film.{}_{}{}", name, "rgb"[plane % 3], word), &bytes[4 * word],
                          sizeof(kernel::FixedSum), integer});
    }
  }
  return channels;
}

std::string text_of(const kernel::FilmLayers& layers) {
  return fmt::format("{} {:d} {:d} {:d} {}", static_cast<int>(layers.background), layers.has_catcher,
                     layers.passes.components, layers.passes.occlusion, layers.group_count);
}

kernel::FilmLayers layers_from(const ImageMetadata& attributes) {
  kernel::FilmLayers layers;
  if (!attributes.contains(layers_key)) return layers;
  uint32_t background = 0;
  uint32_t groups = 0;
  std::istringstream(attributes.at(layers_key)) >> background >> layers.has_catcher >> layers.passes.components >>
      layers.passes.occlusion >> groups;
  layers.background =
      static_cast<kernel::BackgroundKind>(min(background, static_cast<uint32_t>(kernel::BackgroundKind::environment)));
  layers.group_count = static_cast<uint8_t>(groups);
  layers.passes.light_groups = layers.group_count > 0;
  if (text_of(layers) != attributes.at(layers_key)) throw InputError("its list of layers is wrong");
  return layers;
}

std::string checksum_of(const Film& film, const std::vector<uint32_t>& stopped, const ImageMetadata& attributes) {
  Hasher hasher;
  hasher.add(film.sums).add(film.counts).add(film.background_counts).add(stopped);
  for (const char* key : {corner_key, coverage_key, alpha_key}) hasher.add(attributes.at(key));
  if (attributes.contains(layers_key)) hasher.add(attributes.at(layers_key));
  return hasher.text();
}

std::string text_of(const SampleCoverage& traced) {
  std::string text;
  for (const WorkTile& tile : traced.tiles()) {
    text += fmt::format("{}:{} {}:{}\n", tile.first_sample, tile.first_sample + tile.sample_count, tile.first_pixel,
                        tile.first_pixel + tile.pixel_count);
  }
  return text;
}

FilmCoverage coverage_from(const std::string& text, const Film& film, const std::vector<uint32_t>& stopped) {
  FilmCoverage coverage;
  std::vector<uint32_t> active;
  for (uint32_t pixel = 0; pixel < stopped.size(); ++pixel) {
    if (stopped[pixel] == 0) active.push_back(pixel);
    if (stopped[pixel] != 0) coverage.converged_samples += film.counts[pixel];
  }
  coverage.traced = SampleCoverage(static_cast<uint32_t>(active.size()));
  if (active.size() < stopped.size()) coverage.active_pixels = std::move(active);

  std::istringstream lines(text);
  Interval samples;
  Interval pixels;
  for (char colon = 0; lines >> samples.begin >> colon >> samples.end >> pixels.begin >> colon >> pixels.end;)
    coverage.traced.add({pixels.begin, pixels.size(), samples.begin, samples.size()});
  if (coverage.samples() != std::reduce(film.counts.begin(), film.counts.end(), uint64_t{0}))
    throw InputError("its list of samples does not match its counts");
  return coverage;
}

Checkpoint decode_contents(std::string_view bytes, codecs::ExrHeader header) {
  ImageMetadata& attributes = header.metadata;
  for (const char* key : {corner_key, coverage_key, alpha_key, checksum_key}) {
    if (!attributes.contains(key)) throw InputError(fmt::format("it has no {}", key));
  }
  kernel::FilmShape shape{
      .width = header.width, .height = header.height, .keeps_squares = true, .layers = layers_from(attributes)};
  constexpr size_t most_sums_in_a_byte = 96;  // Deflate cannot pack them tighter.
  const uint64_t sums = uint64_t{shape.pixels()} * shape.planes();
  if (sums > UINT32_MAX || sums / most_sums_in_a_byte > bytes.size()) throw InputError("it is too short for its size");
  std::istringstream(attributes[corner_key]) >> shape.x >> shape.y;

  Checkpoint checkpoint{.saved = {Film(shape)}, .has_alpha = attributes[alpha_key] == "true"};
  const Film& film = checkpoint.saved.film;
  std::vector<uint32_t> stopped(shape.pixels());  // NOLINT(misc-const-correctness): the channels write to it.
  std::vector<ExrChannel> channels = channels_of(film, stopped);
  checkpoint.aovs = allocate_stored_aovs(header);
  if (const auto names = attributes.find(groups_key); names != attributes.end()) {
    std::istringstream lines(names->second);
    for (std::string name; std::getline(lines, name);) checkpoint.aovs.light_groups.push_back(name);
  }
  add_aov_channels(channels, checkpoint.aovs);
  codecs::decode_exr_channels(bytes, channels);
  if (checksum_of(film, stopped, attributes) != attributes[checksum_key]) throw InputError("its checksum is wrong");
  checkpoint.saved.coverage = coverage_from(attributes[coverage_key], film, stopped);

  for (const auto& [key, value] : attributes) {
    if (key.starts_with(fingerprint_prefix)) {
      checkpoint.fingerprint[key.substr(fingerprint_prefix.size())] = value;
    } else if (!key.starts_with(version_key)) {
      checkpoint.metadata[key] = value;
    }
  }
  add_missing_guides(checkpoint);
  resolve_aovs(checkpoint);
  if (attributes[version_key] == "1") {
    checkpoint.fingerprint["up"] = "y";  // No other axis could be chosen then.
    normalize_format_1_normals(checkpoint.aovs);
  }
  return checkpoint;
}

Checkpoint decode_checkpoint(std::string_view bytes) {
  if (!codecs::is_recognised(bytes) || codecs::decoder_of(bytes).extension != ".exr")
    throw InputError("this is no checkpoint: it is not an EXR");
  const auto with_damage_context = [](auto work) { return with_error_context("the checkpoint is damaged", work); };
  const codecs::ExrHeader header =
      with_damage_context([&] { return codecs::decode_exr_header(bytes, {limits::image_side, limits::pixels}); });
  const auto version = header.metadata.find(version_key);
  if (version == header.metadata.end())
    throw InputError("this is no checkpoint, but an image with no sums; --checkpoint and --samples write them");
  if (version->second != format_version && version->second != "1") {
    throw InputError(fmt::format("the checkpoint is of format {}, but this release of Twinray reads up to {}",
                                 in_quotes(version->second), format_version));
  }
  return with_damage_context([&] { return decode_contents(bytes, header); });
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const CheckpointView& checkpoint) {
  const auto& [film, coverage] = checkpoint.saved;
  std::vector<uint32_t> stopped(film.counts.size(), coverage.active_pixels ? 1 : 0);
  for (const uint32_t pixel : coverage.active_pixels.value_or(std::vector<uint32_t>())) stopped[pixel] = 0;

  ImageMetadata attributes = checkpoint.metadata;
  for (const auto& [name, value] : checkpoint.fingerprint) attributes[std::string(fingerprint_prefix) + name] = value;
  attributes[version_key] = std::string(format_version);
  attributes[corner_key] = fmt::format("{} {}", film.shape.x, film.shape.y);
  attributes[coverage_key] = text_of(coverage.traced);
  attributes[alpha_key] = checkpoint.has_alpha ? "true" : "false";
  if (film.shape.layers != kernel::FilmLayers()) attributes[layers_key] = text_of(film.shape.layers);
  if (const auto& names = checkpoint.aovs.light_groups; !names.empty())
    attributes[groups_key] = fmt::to_string(fmt::join(names, "\n"));
  attributes[checksum_key] = checksum_of(film, stopped, attributes);

  std::vector<ExrChannel> channels = channels_of(film, stopped);
  add_aov_channels(channels, checkpoint.aovs);
  write_image(path, film.image(checkpoint.has_alpha), {}, attributes,
              {std::move(channels), crop_window_of(film.shape, checkpoint.fingerprint)});
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const MappedFile file(path);
  return with_error_context(path.string(), [&] { return decode_checkpoint(file.bytes()); });
}

}  // namespace twinray
