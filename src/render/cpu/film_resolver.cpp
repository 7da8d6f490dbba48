#include "render/cpu/film_resolver.h"

#include <tbb/parallel_for.h>

#include <memory>

#include "base/huge_pages.h"
#include "render/denoise/network.h"
#include "render/denoise/restore.h"

namespace twinray {

std::vector<float> noise_of(const Film& film) {
  const kernel::FilmView view = film.view();
  std::vector<float> noise(film.shape.pixels());
  tbb::parallel_for(0U, film.shape.pixels(), [&](uint32_t pixel) { noise[pixel] = view.noise(pixel); });
  return noise;
}

void denoise(const Film& film, kernel::FilmPart part, const kernel::DenoiserGuides& guides, std::span<Rgb> pixels,
             std::span<float> alpha, uint32_t most_tile_pixels) {
  const kernel::FilmShape& shape = film.shape;
  const uint32_t count = shape.pixels();
  std::vector<float> unwanted_alpha(alpha.empty() ? count : 0);
  const auto run = [](const auto& step) {
    tbb::parallel_for(tbb::blocked_range(0U, step.size(), 64), [&](const auto& items) {
      for (uint32_t item = items.begin(); item < items.end(); ++item) step(item);
    });
  };

  const std::vector tiles = denoiser::tiles_of(shape.width, shape.height, most_tile_pixels);
  uint32_t largest = 0;
  for (const denoiser::Tile& tile : tiles) largest = max(largest, tile.outer.width * tile.outer.height);
  const uint64_t bytes = max(denoiser::bytes_for_tile(largest), denoiser::bytes_to_restore(shape));
  const auto scratch = std::make_unique_for_overwrite<std::byte[]>(bytes);
  prefer_huge_pages(scratch.get(), bytes);

  const std::span weights = denoiser::weights();
  for (const denoiser::Tile& tile : tiles) {
    denoiser::Network({{film.view(), part}, guides, shape.width, shape.height, tile.outer},
                      {weights.data(), static_cast<uint32_t>(weights.size())}, scratch.get(), run)
        .denoise(tile.inner, {pixels.data(), count}, {alpha.empty() ? unwanted_alpha.data() : alpha.data(), count});
  }
  denoiser::restore_lost_light(shape, {film.view(), part}, {pixels.data(), count}, scratch.get(), run);
}

}  // namespace twinray
