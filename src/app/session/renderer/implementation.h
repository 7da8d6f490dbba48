#pragma once

#include <stdexcept>

#include "app/session/renderer/aov_cache.h"
#include "app/session/renderer/renderer.h"
#include "render/cpu/thread_arena.h"
#include "render/flatten/flattener.h"
#include "render/guiding/guide_trainer.h"
#include "render/schedule/device_scheduler.h"

namespace twinray {

/// The state behind a Renderer, whose comments describe these functions. They are defined in devices.cpp,
/// update.cpp, tracing.cpp and results.cpp.
class Renderer::Implementation {
 public:
  Implementation(Device device, const DeviceOptions& options);

  /// Runs the work on this renderer's threads.
  auto run(auto work) { return arena_.execute(work); }

  void add_worker(std::unique_ptr<Worker> worker);
  UpdateReport update(const Scene& scene, const RenderRegion& region, std::span<const CameraView> views);
  size_t count_stackable(std::span<const CameraView> views) const;
  UpdateReport switch_device(Device device);
  UpdateReport switch_devices(std::span<const DeviceId> devices);
  void restart();
  void resume(SavedFilm saved);
  void train(double seconds);
  void set_guide(const FlatGuide& guide);
  void advance(double seconds);
  void trace(double seconds, const Interrupt& is_interrupted = {});
  std::optional<uint32_t> output_gpu();
  std::string canonical_scene_hash(const Scene& scene);
  void resolve(kernel::FilmValue value, std::span<uint32_t> words);
  Image image(const DenoiseFilm& denoise);
  std::vector<std::string> light_groups();

  /// Returns the primary device, once it holds all of the samples and has computed these AOVs. The scene may be null if
  /// they need no labels.
  Backend& backend_with(std::vector<kernel::AovSlice> slices, const Scene* scene);
  void copy_aov_to(kernel::AovSlice slice, const Scene* scene, std::span<uint32_t> values);
  AovImages aov_images(const std::vector<kernel::AovSlice>& slices, const Scene* scene);
  void copy_denoised_to(std::span<Rgb> pixels);
  Image denoised();

  std::optional<PickResult> pick(Vec2 point) const { return twinray::pick(flat().view(), point); }

  std::vector<PathTrace> trace_pixel(uint32_t x, uint32_t y, uint32_t first_sample, uint32_t sample_count);
  std::optional<Divergence> find_divergence(uint32_t x, uint32_t y);
  Progress progress() const;

  Device device() const { return device_; }
  const RenderSetup& setup() const { return setup_; }

  const FlatScene& flat() const {
    if (!flattener_) throw std::logic_error("the renderer has no scene: update() has not succeeded");
    return flattener_->flat();
  }

  /// Returns the scheduler, and throws if there is no scene.
  DeviceScheduler& scheduler() {
    flat();
    return scheduler_;
  }
  /// Returns the scheduler for work that needs no scene.
  DeviceScheduler& devices() { return scheduler_; }

 private:
  /// Returns the room for environment maps that are no longer in use.
  uint64_t spare_bytes() const;
  std::optional<kernel::FilmValue> value_of(kernel::AovSlice slice) const;
  void denoise(kernel::FilmPart part, std::span<Rgb> pixels, std::span<float> alpha);

  bool is_training() const { return flattener_ && !trainer_->is_finished(); }

  void finish_training();
  void require_device() const;
  void check_room(size_t pixels) const;

  uint32_t spp() const { return setup_.settings.spp; }
  Interval wanted_samples() const { return region_.samples.value_or(Interval{0, spp()}); }

  /// Stops the converged pixels if adaptive sampling is due to decide, and returns the spp of its next decision.
  uint32_t adapt();

  /// Returns the index in the film of a pixel of the whole image. Throws InputError if it lies outside the crop.
  uint32_t pixel_at(uint32_t x, uint32_t y) const;

  DeviceOptions options_;
  ThreadArena arena_;
  std::unique_ptr<Flattener> flattener_;
  Device device_;
  DeviceScheduler scheduler_;
  AovCache aovs_;
  std::vector<CameraView> views_;       ///< Those of the film. There is one even if update() was given none.
  Revision unedited_revision_ = 0;      ///< The revision of the arrays after the flattener's first update.
  kernel::TraceStats earlier_stats_{};  ///< The counts of the devices that switch_devices() has replaced.

  RenderRegion region_;
  RenderSetup setup_;
  std::optional<GuideTrainer> trainer_;
  bool has_preview_samples_ = false;  ///< The film has samples from before the guide was final.
  double seconds_ = 0;
  double training_seconds_ = 0;
};

inline std::vector<kernel::AovSlice> guide_slices() {
  return {kernel::DenoiserGuides::slices.begin(), kernel::DenoiserGuides::slices.end()};
}

}  // namespace twinray
