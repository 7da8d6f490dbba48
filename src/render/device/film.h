#pragma once

#include <optional>
#include <vector>

#include "base/image/image.h"
#include "render/device/sample_coverage.h"
#include "render/kernel/film/film_view.h"

namespace twinray {

/// The samples of an image so far, in host memory. It is how they pass from one device to another.
struct Film {
  kernel::FilmShape shape;
  std::vector<kernel::FixedSum> sums;
  std::vector<uint32_t> counts;
  std::vector<uint32_t> background_counts;

  /// With no samples.
  explicit Film(const kernel::FilmShape& new_shape = {}) { reset(new_shape); }

  /// Drops the samples, and keeps the memory.
  void reset(const kernel::FilmShape& new_shape);

  /// The other must have the same shape, and other samples.
  Film& operator+=(const Film& other);

  /// Only a film that is not const may be added to through it.
  kernel::FilmView view() const;

  Image image(bool with_alpha) const;

  bool operator==(const Film&) const = default;
};

/// Which samples a film holds.
struct FilmCoverage {
  /// Once adaptive sampling has stopped any pixel: those that go on. The ledger is then about this list.
  std::optional<std::vector<uint32_t>> chosen;
  uint64_t samples_of_the_rest = 0;
  SampleCoverage traced;

  uint64_t samples() const { return samples_of_the_rest + traced.samples(); }
  bool operator==(const FilmCoverage&) const = default;
};

/// All that it takes to go on with a render, given its scene.
struct SavedFilm {
  Film film;
  FilmCoverage coverage;
};

/// The same, where it lies. A film is too large to copy lightly.
struct SavedFilmView {
  const Film& film;
  const FilmCoverage& coverage;
};

}  // namespace twinray
