#include "app/session/output/checkpoint.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "app/session/renderer/aov_cache.h"
#include "app/session/renderer/aovs.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/image/codecs.h"
#include "base/in_quotes.h"
#include "base/read_file.h"
#include "scene/common/limits.h"
#include "scene/io/common/parse_number.h"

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
constexpr const char* blending_channel = "film.blending";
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

/// The AOVs that a checkpoint can have channels for. The others follow from the film and the guides.
std::vector<Aov> stored_aovs() {
  std::vector<Aov> aovs = data_aovs();
  std::erase(aovs, Aov::alpha);
  aovs.insert(aovs.end(), cryptomattes.begin(), cryptomattes.end());
  return aovs;
}

using kernel::DenoiserGuides;

/// The channels of the guides that are no AOVs of their own. The first is not the alpha of a transparent film.
constexpr std::array guide_channels{std::pair{"film.first_alpha", DenoiserGuides::alpha_slice},
                                    std::pair{blending_channel, DenoiserGuides::blending_slice},
                                    std::pair{"film.seen_emission", DenoiserGuides::emission_slice}};

/// Adds the channels of the AOVs that are there.
void add_aov_channels(std::vector<ExrChannel>& channels, const AovImages& images) {
  std::vector<Aov> aovs = stored_aovs();
  std::erase_if(aovs, [&](Aov aov) { return !images.has(slice_of(aov)); });
  std::ranges::move(channels_of(aovs, images), std::back_inserter(channels));
  for (const auto& [name, slice] : guide_channels) {
    if (images.has(slice)) channels.push_back({name, images.plane(slice).get(), sizeof(float)});
  }
}

/// Makes room for the AOVs that a file has. Each release has added some.
AovImages aovs_in(const codecs::ExrHeader& header) {
  AovImages images(header.width * header.height);
  for (const Aov aov : stored_aovs()) {
    const AovInfo& info = info_of(aov);
    const std::string first = info.has_many_channels() ? fmt::format("{}00.r", cryptomatte_layer_of(aov))
                                                       : std::string(info.channels.front());
    if (header.channels.contains(first)) images.add(slice_of(aov));
  }
  if (const auto names = header.metadata.find(groups_key); names != header.metadata.end()) {
    std::istringstream lines(names->second);
    for (std::string name; std::getline(lines, name);) images.light_groups.push_back(name);
  }
  for (const auto& [name, slice] : guide_channels) {
    if (header.channels.contains(name)) images.add(slice);
  }
  const auto lacks = [&](kernel::AovSlice slice) { return !images.has(slice); };
  const std::array first{slice_of(Aov::albedo), slice_of(Aov::normal), slice_of(Aov::object_id),
                         DenoiserGuides::alpha_slice};
  if (!images.empty() && std::ranges::any_of(first, lacks)) throw InputError("it has only some of the passes");
  return images;
}

/// In format 1 the normal AOV was the denoiser's guide, a mean over the pixel, and a scene could only have Y up.
void migrate_from_format_1(Checkpoint& checkpoint) {
  checkpoint.fingerprint["up"] = "y";
  const AovImages& images = checkpoint.aovs;
  for (size_t pixel = 0; !images.empty() && pixel < images.pixels(); ++pixel) {
    Vec3& normal = images.values<Vec3>(slice_of(Aov::normal))[pixel];
    normal =
        images.values<uint32_t>(slice_of(Aov::object_id))[pixel] != 0 && !is_zero(normal) ? normalize(normal) : Vec3(0);
  }
}

/// Gives a checkpoint that has no denoising guides those of the first hit. An opaque background counts as grey.
void add_first_hit_guides(Checkpoint& checkpoint) {
  AovImages& images = checkpoint.aovs;
  std::ranges::fill(images.add(DenoiserGuides::blending_slice), 0);
  std::ranges::fill(images.add(DenoiserGuides::emission_slice), 0);
  std::ranges::copy(images.values<uint32_t>(slice_of(Aov::normal)), images.add(DenoiserGuides::normal_slice).begin());
  images.add(DenoiserGuides::albedo_slice);
  std::ranges::transform(images.values<Rgb>(slice_of(Aov::albedo)), images.values<float>(DenoiserGuides::alpha_slice),
                         images.values<Rgb>(DenoiserGuides::albedo_slice).begin(), [&](Rgb albedo, float alpha) {
                           return checkpoint.has_alpha ? albedo / max(alpha, 0x1p-10f) : albedo + (1 - alpha) / 2;
                         });
}

/// Brings up to date the AOVs that come from the film.
void resolve_aovs(Checkpoint& checkpoint) {
  AovImages& images = checkpoint.aovs;
  if (images.empty()) return;
  images.set(slice_of(Aov::alpha), images.plane(DenoiserGuides::alpha_slice));
  const Film& film = checkpoint.saved.film;
  const kernel::FilmLayers& layers = film.shape.layers;
  if (layers.passes.light_groups && images.light_groups.size() != layers.group_count + 1U)
    throw InputError("its light groups do not match their names");
  for (const AovInfo& info : aov_table) {
    const kernel::AovSlice slice = slice_of(info.aov, layers);
    const auto value = film_value_of(slice, layers, checkpoint.has_alpha);
    if (value && (layers.passes | light_passes_for({&info.aov, 1})) == layers.passes)
      film.resolve(*value, images.add(slice));
  }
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
  checkpoint.aovs = aovs_in(header);
  const bool is_format_1 = attributes[version_key] == "1";
  const bool has_guides =
      std::ranges::all_of(DenoiserGuides::slices, std::bind_front(&AovImages::has, &checkpoint.aovs));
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
  if (!has_guides && !checkpoint.aovs.empty()) add_first_hit_guides(checkpoint);
  resolve_aovs(checkpoint);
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
  if (const kernel::LightPasses passes = other.saved.film.shape.layers.passes;
      passes != saved.film.shape.layers.passes) {
    throw InputError(
        fmt::format("its samples were traced for the light passes {}, not {}; all parts need the same ones",
                    describe(passes), describe(saved.film.shape.layers.passes)));
  }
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
  aovs.add_missing(other.aovs);
  resolve_aovs(*this);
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
