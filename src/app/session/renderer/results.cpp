#include <fmt/format.h>

#include <algorithm>

#include "app/session/renderer/aovs.h"
#include "app/session/renderer/implementation.h"
#include "render/debug/checked_tracer.h"

namespace twinray {

std::optional<uint32_t> Renderer::Implementation::output_gpu() {
  return scheduler().gather_on_primary().film_on_host() == nullptr ? std::optional(options_.gpu_index) : std::nullopt;
}

void Renderer::Implementation::resolve(kernel::FilmValue value, std::span<uint32_t> words) {
  check_room(words.size() / channels_in(value, setup_.layers));
  scheduler_.gather_on_primary().resolve(value, words);
}

Image Renderer::Implementation::image(const DenoiseFilm& denoise) {
  return image_of(flat().constants.film, flat().constants.has_transparent_background,
                  std::bind_front(&Implementation::resolve, this), denoise);
}

std::vector<std::string> Renderer::Implementation::light_groups() {
  flat();
  return flattener_->light_groups().names_in_pass();
}

Backend& Renderer::Implementation::backend_with(std::vector<kernel::AovSlice> slices, const Scene* scene) {
  Backend& primary = scheduler().gather_on_primary();
  std::erase_if(slices, [&](kernel::AovSlice slice) { return value_of(slice).has_value(); });
  aovs_.require(primary, std::move(slices), spp(), scene, views_);
  return primary;
}

void Renderer::Implementation::copy_aov_to(kernel::AovSlice slice, const Scene* scene, std::span<uint32_t> values) {
  check_room(values.size() / slice.channels);
  Backend& primary = backend_with({slice}, scene);
  const std::optional value = value_of(slice);
  value ? primary.resolve(*value, values) : primary.copy_aov_to(slice, values);
}

AovImages Renderer::Implementation::aov_images(const std::vector<kernel::AovSlice>& slices, const Scene* scene) {
  backend_with(slices, scene);
  AovImages images(flat().constants.film.pixels());
  if (region_.passes.light_groups) images.light_groups = light_groups();
  for (const kernel::AovSlice slice : slices) {
    if (!images.has(slice)) copy_aov_to(slice, scene, images.add(slice));
  }
  return images;
}

void Renderer::Implementation::copy_denoised_to(std::span<Rgb> pixels) {
  check_room(pixels.size());
  if (!setup_.layers.has_plate()) return denoise(kernel::FilmPart::foreground, pixels, {});
  const Image composited = denoised();
  scheduler_.gather_on_primary().copy_from_host(composited.pixels(), pixels);
}

Image Renderer::Implementation::denoised() {
  return image([&](kernel::FilmPart part, Image& result) { denoise(part, result.pixels(), result.alpha()); });
}

std::vector<PathTrace> Renderer::Implementation::trace_pixel(uint32_t x, uint32_t y, uint32_t first_sample,
                                                             uint32_t sample_count) {
  const uint32_t pixel = pixel_at(x, y);
  finish_training();
  const std::vector<kernel::PathRecord> records = scheduler_.primary().record({pixel, 1, first_sample, sample_count});
  const kernel::SceneView scene = flattener_->flat().view();
  std::vector<PathTrace> traces(records.size());
  std::ranges::transform(records, traces.begin(), [&](const auto& record) { return describe_path(record, scene); });
  return traces;
}

std::optional<Divergence> Renderer::Implementation::find_divergence(uint32_t x, uint32_t y) {
  constexpr uint32_t samples_at_once = 1024;
  finish_training();
  for (WorkTile tile{pixel_at(x, y), 1}; tile.first_sample < spp(); tile.first_sample += tile.sample_count) {
    tile.sample_count = min(samples_at_once, spp() - tile.first_sample);
    const auto on_cpu = record_on_cpu(flattener_->flat().view(), tile);
    if (auto divergence = twinray::find_divergence(on_cpu, scheduler_.primary().record(tile))) return divergence;
  }
  return std::nullopt;
}

std::optional<kernel::FilmValue> Renderer::Implementation::value_of(kernel::AovSlice slice) const {
  return film_value_of(slice, setup_.layers, setup_.settings.transparent);
}

void Renderer::Implementation::denoise(kernel::FilmPart part, std::span<Rgb> pixels, std::span<float> alpha) {
  if (!flat().constants.film.keeps_squares) throw std::logic_error("denoising needs a region that keeps variance");
  if (views_.size() > 1) throw std::logic_error("a stack of views cannot be denoised");
  backend_with(guide_slices(), nullptr).denoise(part, pixels, alpha);
}

void Renderer::Implementation::check_room(size_t pixels) const {
  if (pixels < flat().constants.film.pixels()) throw std::logic_error("the image is larger than the room for its copy");
}

uint32_t Renderer::Implementation::pixel_at(uint32_t x, uint32_t y) const {
  const kernel::FilmShape& film = flat().constants.film;
  if (x - film.x < film.width && y - film.y < film.height) return (y - film.y) * film.width + x - film.x;
  if (region_.crop)
    throw InputError(fmt::format("pixel {},{} lies outside the crop of {}x{} at {},{}", x, y, film.width, film.height,
                                 film.x, film.y));
  throw InputError(fmt::format("there is no pixel {},{} in an image of {}x{}; they count from 0,0 at the top left", x,
                               y, film.width, film.height));
}

}  // namespace twinray
