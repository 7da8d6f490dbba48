#include "app/session/renderer/renderer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/session/renderer/aovs.h"
#include "app/session/renderer/implementation.h"
#include "render/flatten/storage/hash.h"

namespace twinray {

Renderer::Renderer(Device device, const DeviceOptions& options)
    : implementation_(std::make_unique<Implementation>(device, options)) {}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::add_worker(std::unique_ptr<Worker> worker) { implementation_->add_worker(std::move(worker)); }
Worker& Renderer::worker() { return implementation_->scheduler().primary(); }

UpdateReport Renderer::update(const Scene& scene, const RenderRegion& region, std::span<const CameraView> views) {
  return implementation_->run([&] { return implementation_->update(scene, region, views); });
}

size_t Renderer::count_stackable(std::span<const CameraView> views) const {
  return implementation_->run([&] { return implementation_->count_stackable(views); });
}

UpdateReport Renderer::switch_device(Device device) { return implementation_->switch_device(device); }

UpdateReport Renderer::switch_devices(std::span<const DeviceId> devices) {
  return implementation_->run([&] { return implementation_->switch_devices(devices); });
}

std::optional<uint32_t> Renderer::output_gpu() const {
  return implementation_->run([&] { return implementation_->output_gpu(); });
}

std::string Renderer::canonical_scene_hash(const Scene& scene) const {
  return implementation_->run([&] { return implementation_->canonical_scene_hash(scene); });
}

void Renderer::restart() { implementation_->restart(); }

void Renderer::advance(double seconds) {
  implementation_->run([&] { implementation_->advance(seconds); });
}

void Renderer::train(double seconds) {
  implementation_->run([&] { implementation_->train(seconds); });
}

void Renderer::advance_preview(double seconds, const Interrupt& is_interrupted) {
  implementation_->run([&] { implementation_->trace(seconds, is_interrupted); });
}

void Renderer::set_guide(const FlatGuide& guide) { implementation_->set_guide(guide); }

void Renderer::render(const std::function<bool(const Progress&)>& keep_going) {
  do {
    advance();
  } while ((!keep_going || keep_going(progress())) && !progress().is_complete());
}

Image Renderer::image(const DenoiseFilm& denoise) const {
  return implementation_->run([&] { return implementation_->image(denoise); });
}

void Renderer::copy_image_to(std::span<Rgb> pixels) const { resolve(kernel::FilmValue::color, as_words(pixels)); }

void Renderer::resolve(kernel::FilmValue value, std::span<uint32_t> words) const {
  implementation_->run([&] { implementation_->resolve(value, words); });
}

std::vector<std::string> Renderer::light_groups() const { return implementation_->light_groups(); }

void Renderer::trace_aovs(const Scene& scene, std::span<const Aov> aovs) const {
  implementation_->run([&] { implementation_->backend_with(slices_of(aovs), &scene); });
}

void Renderer::copy_aov_to(const Scene& scene, Aov aov, std::span<uint32_t> values) const {
  implementation_->run(
      [&] { implementation_->copy_aov_to(slice_of(aov, implementation_->setup().layers), &scene, values); });
}

AovImages Renderer::aovs(const Scene& scene, std::span<const Aov> aovs, bool with_guides) const {
  std::vector slices = slices_of(aovs, implementation_->setup().layers);
  if (with_guides) std::ranges::copy(guide_slices(), std::back_inserter(slices));
  return implementation_->run([&] { return implementation_->aov_images(slices, &scene); });
}

AovImages Renderer::guides() const {
  return implementation_->run([&] { return implementation_->aov_images(guide_slices(), nullptr); });
}

void Renderer::probe(std::span<const kernel::Ray> rays, std::span<kernel::ProbeHit> hits) const {
  implementation_->run([&] { implementation_->scheduler().primary().probe(rays, hits); });
}

Silhouette Renderer::silhouette(uint32_t view, const std::vector<bool>& is_wanted, const Bounds& bounds) const {
  kernel::SceneView scene = implementation_->flat().view();
  scene.choose_view(view);
  return implementation_->run([&] { return find_silhouette(scene, is_wanted, bounds); });
}

Image Renderer::denoised() const {
  return implementation_->run([&] { return implementation_->denoised(); });
}

void Renderer::copy_denoised_to(std::span<Rgb> pixels) const {
  implementation_->run([&] { implementation_->copy_denoised_to(pixels); });
}

SavedFilmView Renderer::save() {
  return implementation_->run([&] { return implementation_->scheduler().back_up(); });
}

void Renderer::resume(SavedFilm saved) { implementation_->resume(std::move(saved)); }
std::string Renderer::scene_hash() const { return hash_of_arrays(implementation_->flat()); }
std::vector<std::string> Renderer::take_device_failures() { return implementation_->devices().take_losses(); }

std::optional<PickResult> Renderer::pick(Vec2 point) const { return implementation_->pick(point); }

std::vector<PathTrace> Renderer::trace_pixel(uint32_t x, uint32_t y, uint32_t first_sample,
                                             uint32_t sample_count) const {
  return implementation_->run([&] { return implementation_->trace_pixel(x, y, first_sample, sample_count); });
}

std::optional<Divergence> Renderer::find_divergence(uint32_t x, uint32_t y) const {
  return implementation_->run([&] { return implementation_->find_divergence(x, y); });
}

RenderSetup Renderer::setup() const { return implementation_->setup(); }
Progress Renderer::progress() const { return implementation_->progress(); }
Device Renderer::device() const { return implementation_->device(); }

std::string Renderer::device_name() const {
  return implementation_->run([&] { return fmt::to_string(fmt::join(implementation_->devices().names(), " + ")); });
}

uint64_t Renderer::peak_gpu_memory() const { return implementation_->devices().primary().peak_gpu_memory(); }

}  // namespace twinray
