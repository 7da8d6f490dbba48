#pragma once

#include "base/image/image_file.h"
#include "render/device/aov_images.h"
#include "render/device/film.h"

namespace twinray {

/// All that a render's samples depend on, as named texts that a later release can still compare.
using Fingerprint = std::map<std::string, std::string>;

/// Describes how two fingerprints differ, as in "its seed is 1, not 2", or returns nothing if they agree. A name that
/// only one of them has is from another release, and is skipped.
std::optional<std::string> find_mismatch(const Fingerprint& found, const Fingerprint& expected);

/// Returns the names of the corrections (see scene/query/corrections.h) that applied to the scene, or "none". Format 1
/// is from before there were any.
std::string corrections_in(const Fingerprint& fingerprint);

/// Where the film lies in the whole image, unless it is all of it.
std::optional<CropWindow> crop_window_of(const kernel::FilmShape& film, const Fingerprint& fingerprint);

/// Refers to the parts of a checkpoint where they lie, so that writing one need not copy a film.
struct CheckpointView {
  SavedFilmView saved;
  const Fingerprint& fingerprint;
  const ImageMetadata& metadata;
  bool has_alpha;
  const AovImages& aovs;
};

/// An ordinary EXR that also holds a film's exact sums. docs/farms.md has the format.
struct Checkpoint {
  SavedFilm saved;  ///< The film keeps the sums of squares.
  Fingerprint fingerprint;
  ImageMetadata metadata;
  bool has_alpha = false;
  AovImages aovs;  ///< If there are any, the denoiser's guides are among them.

  /// Adds the other's samples. Throws InputError, having changed nothing, if the other is of another render or has any
  /// of the same samples.
  void add(const Checkpoint& other);

  CheckpointView view() const { return {{saved.film, saved.coverage}, fingerprint, metadata, has_alpha, aovs}; }
};

/// Whether every sample of `part` is in `whole` too, with its light passes. Both must be films of the same render.
bool contains_samples(const SavedFilmView& whole, const SavedFilmView& part);

/// Returns a warning if the checkpoint, which was read from this path, is from another release.
std::optional<std::string> find_release_warning(const Checkpoint& checkpoint, const std::filesystem::path& path);

/// Replaces the file whole or not at all. Throws OutputError.
void write_checkpoint(const std::filesystem::path& path, const CheckpointView& checkpoint);

/// Throws InputError, naming the path, for a file that is damaged, is no checkpoint, or is of a later format.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace twinray
