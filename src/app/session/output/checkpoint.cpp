#include "app/session/output/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "app/session/renderer/aovs.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/image/codecs.h"
#include "base/in_quotes.h"
#include "base/read_file.h"
#include "render/cpu/film_resolver.h"
#include "scene/common/limits.h"
#include "scene/io/common/parse_number.h"

namespace twinray {
namespace {

constexpr std::string_view format_version = "2";
constexpr const char* version_key = "twinray:checkpoint";
constexpr const char* corner_key = "twinray:checkpoint.corner";
constexpr const char* coverage_key = "twinray:checkpoint.samples";
constexpr const char* alpha_key = "twinray:checkpoint.alpha";
constexpr const char* checksum_key = "twinray:checkpoint.checksum";
constexpr const char* blending_channel = "film.blending";
constexpr std::string_view fingerprint_prefix = "twinray:fingerprint.";

/// `stopped` has a 1 for each pixel that adaptive sampling has stopped.
std::vector<ExrChannel> channels_of(const Film& film, const std::vector<uint32_t>& stopped) {
  std::vector<ExrChannel> channels{{"film.count", film.counts.data(), 4, true},
                                   {"film.background", film.background_counts.data(), 4, true},
                                   {"film.stopped", stopped.data(), 4, true}};
  for (size_t plane = 0; plane < 6; ++plane) {
    const std::span bytes = std::as_bytes(std::span(film.sums).subspan(plane * film.counts.size()));
    for (size_t word = 0; word < 4; ++word) {
      channels.push_back({fmt::format("film.{}_{}{}", plane < 3 ? "sum" : "square", "rgb"[plane % 3], word),
                          &bytes[4 * word], sizeof(kernel::FixedSum), true});
    }
  }
  return channels;
}

/// Adds the channels of all AOVs. Their alpha guides the denoiser, so it is stored under a name of its own, where the
/// alpha of a transparent film does not replace it.
void add_aov_channels(std::vector<ExrChannel>& channels, std::span<const kernel::AovPixel> aov_pixels,
                      bool has_guides = true) {
  if (aov_pixels.empty()) return;
  for (ExrChannel& channel : channels_of(all_aovs(), aov_pixels)) {
    if (channel.name == "A") channel.name = "film.first_alpha";
    if (has_guides || !channel.name.starts_with("denoising_")) channels.push_back(std::move(channel));
  }
  if (!has_guides) return;
  channels.push_back({blending_channel, &aov_pixels.front().blending, sizeof aov_pixels.front()});
  channels.push_back({"film.seen_emission", &aov_pixels.front().seen_emission, sizeof aov_pixels.front()});
}

/// In format 1 the normal AOV was the denoiser's guide, a mean over the pixel, and a scene could only have Y up.
void migrate_from_format_1(Checkpoint& checkpoint) {
  checkpoint.fingerprint["up"] = "y";
  for (kernel::AovPixel& aovs : checkpoint.aov_pixels)
    aovs.normal = aovs.object != 0 && !is_zero(aovs.normal) ? normalize(aovs.normal) : Vec3(0);
}

/// Gives a checkpoint that has no denoising guides those of the first hit. An opaque background counts as grey.
void add_first_hit_guides(Checkpoint& checkpoint) {
  for (kernel::AovPixel& aovs : checkpoint.aov_pixels) {
    aovs.denoising_normal = aovs.normal;
    aovs.denoising_albedo =
        checkpoint.has_alpha ? aovs.albedo / max(aovs.alpha, 0x1p-10f) : aovs.albedo + (1 - aovs.alpha) / 2;
  }
}

std::string checksum_of(const Film& film, const std::vector<uint32_t>& stopped, const ImageMetadata& attributes) {
  Hasher hasher;
  hasher.add(film.sums).add(film.counts).add(film.background_counts).add(stopped);
  for (const char* key : {corner_key, coverage_key, alpha_key}) hasher.add(attributes.at(key));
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
  std::vector<uint32_t> chosen;
  for (uint32_t pixel = 0; pixel < stopped.size(); ++pixel) {
    if (stopped[pixel] == 0) chosen.push_back(pixel);
    if (stopped[pixel] != 0) coverage.converged_samples += film.counts[pixel];
  }
  coverage.traced = SampleCoverage(static_cast<uint32_t>(chosen.size()));
  if (chosen.size() < stopped.size()) coverage.active_pixels = std::move(chosen);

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
  kernel::FilmShape shape{.width = header.width, .height = header.height, .keeps_squares = true};
  constexpr size_t most_pixels_in_a_byte = 16;  // Deflate cannot pack their 108 bytes tighter.
  if (shape.pixels() / most_pixels_in_a_byte > bytes.size()) throw InputError("it is too short for its size");
  std::istringstream(attributes[corner_key]) >> shape.x >> shape.y;

  Checkpoint checkpoint{.saved = {Film(shape)}, .has_alpha = attributes[alpha_key] == "true"};
  const Film& film = checkpoint.saved.film;
  std::vector<uint32_t> stopped(shape.pixels());  // NOLINT(misc-const-correctness): the channels write to it.
  std::vector<ExrChannel> channels = channels_of(film, stopped);
  if (header.channels.contains("Z")) checkpoint.aov_pixels.resize(shape.pixels());
  const bool is_format_1 = attributes[version_key] == "1";
  const bool has_guides = header.channels.contains(blending_channel);
  add_aov_channels(channels, checkpoint.aov_pixels, has_guides);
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
  if (!has_guides) add_first_hit_guides(checkpoint);
  if (is_format_1) migrate_from_format_1(checkpoint);
  return checkpoint;
}

Checkpoint decode_checkpoint(std::string_view bytes) {
  if (!codecs::is_recognised(bytes) || codecs::decoder_of(bytes).extension != ".exr")
    throw InputError("this is no checkpoint: it is not an EXR");
  const auto blaming_damage = [](auto work) { return with_error_context("the checkpoint is damaged", work); };
  const codecs::ExrHeader header =
      blaming_damage([&] { return codecs::decode_exr_header(bytes, {limits::image_side, limits::pixels}); });
  const auto version = header.metadata.find(version_key);
  if (version == header.metadata.end())
    throw InputError("this is no checkpoint, but an image with no sums; --checkpoint and --samples write them");
  if (version->second != format_version && version->second != "1") {
    throw InputError(fmt::format("the checkpoint is of format {}, but this release of Twinray reads up to {}",
                                 in_quotes(version->second), format_version));
  }
  return blaming_damage([&] { return decode_contents(bytes, header); });
}

}  // namespace

std::optional<std::string> find_mismatch(const Fingerprint& found, const Fingerprint& expected) {
  std::string text;
  for (const auto& [name, value] : found) {
    const auto other = expected.find(name);
    if (other == expected.end() || other->second == value) continue;
    text += fmt::format("{}its {} is {}, not {}", text.empty() ? "" : "; ", name, value, other->second);
  }
  return text.empty() ? std::nullopt : std::optional(text);
}

std::string corrections_in(const Fingerprint& fingerprint) {
  const auto entry = fingerprint.find("corrections");
  return entry == fingerprint.end() ? "none" : entry->second;
}

std::optional<CropWindow> crop_window_of(const kernel::FilmShape& film, const Fingerprint& fingerprint) {
  const auto side = [&](const char* name, uint32_t least) {
    const auto entry = fingerprint.find(name);
    return entry == fingerprint.end() ? least : max(io::parse_number<uint32_t>(entry->second).value_or(0), least);
  };
  const CropWindow window{film.x, film.y, side("width", film.x + film.width), side("height", film.y + film.height)};
  const bool is_whole = window.full_width == film.width && window.full_height == film.height;
  return is_whole ? std::nullopt : std::optional(window);
}

void Checkpoint::add(const Checkpoint& other) {
  if (corrections_in(other.fingerprint) != corrections_in(fingerprint)) {
    throw InputError(fmt::format(
        "it is of another render, or of a release that draws this scene differently: its corrections are {}, not {}",
        corrections_in(other.fingerprint), corrections_in(fingerprint)));
  }
  if (const auto mismatch = find_mismatch(other.fingerprint, fingerprint))
    throw InputError("it is of another render: " + *mismatch);
  if (other.saved.film.shape != saved.film.shape) throw InputError("it is of another render: it covers other pixels");
  if (saved.coverage.active_pixels || other.saved.coverage.active_pixels)
    throw InputError("renders with a noise threshold cannot be added up");
  SampleCoverage both = saved.coverage.traced;
  for (const WorkTile& tile : other.saved.coverage.traced.tiles()) {
    if (both.add(tile)) continue;
    throw InputError(fmt::format("its samples {}:{} overlap those of an earlier file", tile.first_sample,
                                 tile.first_sample + tile.sample_count));
  }
  saved.coverage.traced = std::move(both);
  saved.film += other.saved.film;
  if (aov_pixels.empty()) aov_pixels = other.aov_pixels;
  if (!aov_pixels.empty()) add_statistics(saved.film, aov_pixels);
}

bool contains_samples(const SavedFilmView& whole, const SavedFilmView& part) {
  // Under adaptive sampling every pixel has its samples from 0 on, so the counts tell.
  if (whole.coverage.active_pixels || part.coverage.active_pixels)
    return std::ranges::equal(whole.film.counts, part.film.counts, std::greater_equal());
  const auto overlap = [](uint32_t a, uint32_t a_count, uint32_t b, uint32_t b_count) -> uint64_t {
    return max(min(a + a_count, b + b_count), max(a, b)) - max(a, b);
  };
  uint64_t shared = 0;
  const std::vector<WorkTile> part_tiles = part.coverage.traced.tiles();
  for (const WorkTile& a : whole.coverage.traced.tiles()) {
    for (const WorkTile& b : part_tiles) {
      shared += overlap(a.first_pixel, a.pixel_count, b.first_pixel, b.pixel_count) *
                overlap(a.first_sample, a.sample_count, b.first_sample, b.sample_count);
    }
  }
  return shared == part.coverage.samples();
}

std::optional<std::string> find_release_warning(const Checkpoint& checkpoint, const std::filesystem::path& path) {
  const auto software = checkpoint.metadata.find("software");
  if (software != checkpoint.metadata.end() && software->second == "Twinray " TWINRAY_VERSION) return std::nullopt;
  return path.string() + " is from another release, so the bits may differ from those of an unbroken render";
}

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
  attributes[checksum_key] = checksum_of(film, stopped, attributes);

  std::vector<ExrChannel> channels = channels_of(film, stopped);
  add_aov_channels(channels, checkpoint.aov_pixels);
  write_image(path, film.image(checkpoint.has_alpha), {}, attributes,
              {std::move(channels), crop_window_of(film.shape, checkpoint.fingerprint)});
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const MappedFile file(path);
  return with_error_context(path.string(), [&] { return decode_checkpoint(file.bytes()); });
}

}  // namespace twinray
