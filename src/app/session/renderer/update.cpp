#include "app/session/renderer/implementation.h"
#include "app/session/renderer/view_stacks.h"
#include "base/stopwatch.h"
#include "render/flatten/storage/hash.h"
#include "render/flatten/storage/validate.h"

namespace twinray {

UpdateReport Renderer::Implementation::update(const Scene& scene, const RenderRegion& region,
                                              std::span<const CameraView> views) {
  scene.check_settings();
  for (const CameraView& view : views) {
    if (const auto problem = find_problem(view.camera)) throw InputError("camera: " + problem->describe());
  }
  check_region(region, scene.settings);
  const Crop crop = region.crop.value_or(Crop{});
  const kernel::FilmShape film{crop.x,
                               crop.y,
                               crop.width,
                               crop.height,
                               region.keeps_variance || region.noise_threshold > 0,
                               1,
                               {.passes = region.passes}};

  // Until the update has succeeded there is no scene; the flattener is of no use after a failure.
  const bool is_first = flattener_ == nullptr;
  std::unique_ptr<Flattener> flattener = is_first ? std::make_unique<Flattener>(spare_bytes()) : std::move(flattener_);
  const Stopwatch building;
  const Revision validated = options_.checks_indices ? 0 : flattener->flat().revision();
  const bool changed =
      flattener->update(scene, std::bind_front(&Backend::build_bvh, &scheduler_.primary()), film, views);
  validate(flattener->flat(), validated);
  if (is_first) unedited_revision_ = flattener->flat().revision();
  if (is_first || trainer_->is_outdated())
    trainer_.emplace(flattener->flat(), flattener->guide(), options_.checks_indices);
  const double build_seconds = building.seconds();

  const Stopwatch uploading;
  const uint64_t bytes = scheduler_.upload(flattener->flat());
  flattener_ = std::move(flattener);
  changed ? aovs_.clear() : aovs_.clear_labels();
  const uint32_t earlier_spp = spp();
  setup_ = {scene.settings, flattener_->camera(), scene.time(), crop, flat().constants.film.layers};
  setup_.settings.seed = flat().constants.seed;
  views_.assign(views.begin(), views.end());
  views_.resize(max<size_t>(views.size(), 1));
  views_.front().camera = setup_.camera;
  const RenderRegion before = std::exchange(region_, region);
  const bool has_another_region = before.samples != region.samples || before.noise_threshold != region.noise_threshold;
  // Once adaptive sampling has stopped every pixel, the coverage no longer tells how many samples they have.
  const SampleCoverage& traced = scheduler_.coverage().traced;
  const uint32_t most_samples = traced.pixels() > 0 ? traced.end() : earlier_spp;
  if (changed || has_another_region || most_samples > spp()) restart();
  return {build_seconds, uploading.seconds(), bytes};
}

size_t Renderer::Implementation::count_stackable(std::span<const CameraView> views) const {
  if (options_.checks_indices || region_.noise_threshold > 0 || region_.passes.occlusion) return 1;
  // A stack needs enough samples for a GPU's queues to stay full, and its film must be small beside them.
  constexpr uint64_t enough_samples = 1U << 27;
  uint64_t pixels = min<uint64_t>(enough_samples / spp(), device_ == Device::gpu ? 1U << 22 : 1U << 16);
  if (options_.gpu_memory != 0) pixels = min(pixels, options_.gpu_memory / 2048);
  pixels /= 1 + setup_.layers.count() / 4;
  const auto most = clamp<size_t>(pixels / flat().constants.film.pixels(), 1, views.size());
  return twinray::count_stackable(flat(), setup_.settings, views.first(most));
}

std::string Renderer::Implementation::canonical_scene_hash(const Scene& scene) {
  if (flat().revision() == unedited_revision_) return hash_of_arrays(flat());
  Flattener fresh;
  fresh.update(scene, std::bind_front(&Backend::build_bvh, &scheduler_.primary()));
  return hash_of_arrays(fresh.flat());
}

uint64_t Renderer::Implementation::spare_bytes() const {
  constexpr uint64_t most = uint64_t{512} << 20;
  return options_.gpu_memory == 0 ? most : min(most, options_.gpu_memory / 16);
}

}  // namespace twinray
