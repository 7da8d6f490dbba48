#pragma once

#include <optional>
#include <vector>

#include "render/device/film_image.h"
#include "render/device/sample_coverage.h"
#include "render/kernel/film/film_view.h"

namespace twinray {

/// The accumulated samples of an image, in host memory. Samples move from one device to another in this form.
/// kernel::FilmView describes the arrays.
struct Film {
  kernel::FilmShape shape;
  std::vector<kernel::FixedSum> sums;
  std::vector<uint32_t> counts;
  std::vector<uint32_t> background_counts;

  /// Makes an empty film.
  explicit Film(const kernel::FilmShape& new_shape = {}) { reset(new_shape); }

  /// Empties the film and sets its shape, reusing the memory.
  void reset(const kernel::FilmShape& new_shape);

  /// Merges another film, which must have the same shape and none of the same samples.
  Film& operator+=(const Film& other);

  /// Returns the kernels' view of the film. Samples may be added through it only if the film is not const.
  kernel::FilmView view() const;

  /// Writes one value of every pixel.
  void resolve(kernel::FilmValue value, std::span<uint32_t> output) const;

  Image image(bool with_alpha, const DenoiseFilm& denoise = {}) const;

  bool operator==(const Film&) const = default;
};

/// Which samples a film holds.
struct FilmCoverage {
  /// The pixels that are still being sampled, once adaptive sampling has stopped any. `traced` then numbers pixels by
  /// their positions in this list.
  std::optional<std::vector<uint32_t>> active_pixels;
  uint64_t converged_samples = 0;  ///< The total over the pixels that have stopped.
  SampleCoverage traced;

  uint64_t samples() const { return converged_samples + traced.samples(); }
  bool operator==(const FilmCoverage&) const = default;
};

/// All that is needed to resume a render, apart from its scene.
struct SavedFilm {
  Film film;
  FilmCoverage coverage;
};

/// Refers to the parts of a SavedFilm without copying them, since a film is large.
struct SavedFilmView {
  const Film& film;
  const FilmCoverage& coverage;
};

}  // namespace twinray
