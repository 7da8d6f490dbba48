#pragma once

#include "render/kernel/film/film_view.h"

namespace twinray::kernel {

/// The parts of a film that are denoised, each on its own. Only a film with a background has a transmittance.
enum class FilmPart : uint8_t { foreground, transmittance };

/// One part of a film, as the denoiser reads it. The colour is premultiplied by the alpha.
struct NoisyImage {
  FilmView film;
  FilmPart part = FilmPart::foreground;

  TWINRAY_HD bool is_foreground() const { return part == FilmPart::foreground; }
  TWINRAY_HD bool has_caught_light(uint32_t pixel) const {
    constexpr uint32_t layers_before = 2;  // The colour and its squares.
    return !is_foreground() && film.layers.has_catcher &&
           film.sum(FilmView::channels * (layers_before + film.layers.caught()), pixel).value() > 0;
  }
  TWINRAY_HD uint32_t count(uint32_t pixel) const { return film.counts[pixel]; }
  TWINRAY_HD float alpha(uint32_t pixel) const { return is_foreground() ? film.coverage(pixel) : 1; }
  TWINRAY_HD Rgb mean(uint32_t pixel) const { return is_foreground() ? film.mean(pixel) : film.transmittance(pixel); }
  TWINRAY_HD Rgb variance(uint32_t pixel) const {
    // The network has learned that a single sample is as uncertain as it is bright.
    if (count(pixel) == 1 && has_caught_light(pixel)) return max(mean(pixel) * mean(pixel), Rgb(1e-6f));
    return is_foreground() ? film.variance(pixel) : film.transmittance_variance(pixel);
  }
};

}  // namespace twinray::kernel
