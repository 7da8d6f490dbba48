#include "app/session/output/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/output/checkpoint_aovs.h"
#include "app/session/renderer/aovs.h"
#include "base/error.h"
#include "scene/io/common/parse_number.h"

namespace twinray {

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
  const kernel::LightPasses held = whole.film.shape.layers.passes;
  if ((held | part.film.shape.layers.passes) != held) return part.coverage.samples() == 0;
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

}  // namespace twinray
