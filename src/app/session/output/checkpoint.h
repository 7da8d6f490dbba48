#pragma once

#include "base/image/image_file.h"
#include "render/device/film.h"

namespace twinray {

/// All that a render's samples depend on, as named texts that a later release can still compare.
using Fingerprint = std::map<std::string, std::string>;

/// Such as "its seed is 1, not 2"; or nothing. A name that only one of them has is from another release, and is
/// skipped.
std::optional<std::string> find_mismatch(const Fingerprint& found, const Fingerprint& expected);

/// The names of the corrections that applied to the scene, or "none". Format 1 is from before there were any.
std::string corrections_in(const Fingerprint& fingerprint);

/// Where the film lies in the whole image, unless it is all of it.
std::optional<CropWindow> crop_window_of(const kernel::FilmShape& film, const Fingerprint& fingerprint);

/// What write_checkpoint() takes, so that it need not copy a film.
struct CheckpointView {
  SavedFilmView saved;
  const Fingerprint& fingerprint;
  const ImageMetadata& metadata;
  bool has_alpha;
  std::span<const kernel::AovPixel> aov_pixels;
};

/// An ordinary EXR that also holds a film's exact sums. docs/farms.md has the format.
struct Checkpoint {
  SavedFilm saved;  ///< Its film keeps squares.
  Fingerprint fingerprint;
  ImageMetadata metadata;
  bool has_alpha = false;
  std::vector<kernel::AovPixel> aov_pixels;  ///< May be empty.

  /// Throws InputError, having changed nothing, if the other is of another render or has any of the same samples.
  void add(const Checkpoint& other);

  CheckpointView view() const { return {{saved.film, saved.coverage}, fingerprint, metadata, has_alpha, aov_pixels}; }
};

/// Replaces the file whole or not at all. Throws OutputError.
void write_checkpoint(const std::filesystem::path& path, const CheckpointView& checkpoint);

/// Throws InputError, naming the path, for a file that is damaged, is no checkpoint, or is of a later format.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace twinray
