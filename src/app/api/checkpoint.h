#pragma once

#include "base/image/image_file.h"
#include "render/film.h"

namespace twinray {

/// All that a render's samples depend on, as named texts that a later release can still compare.
using Fingerprint = std::map<std::string, std::string>;

/// Such as "its seed is 1, not 2"; or nothing. A name that only one of them has is from another release, and is
/// skipped.
std::optional<std::string> find_mismatch(const Fingerprint& found, const Fingerprint& expected);

/// An ordinary EXR that also holds a film's exact sums. docs/farms.md has the format.
struct Checkpoint {
  SavedFilm saved;  ///< Its film keeps squares.
  Fingerprint fingerprint;
  ImageMetadata metadata;
  bool has_alpha = false;
  std::vector<kernel::PixelFacts> facts;  ///< May be empty.

  /// Throws InputError, having changed nothing, if the other is of another render or has any of the same samples.
  void add(const Checkpoint& other);
};

/// Replaces the file whole or not at all. Throws OutputError.
void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

/// Throws InputError, naming the path, for a file that is damaged, is no checkpoint, or is of a later format.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace twinray
