#include "app/session/renderer/renderer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <stdexcept>

#include "app/session/renderer/aov_cache.h"
#include "app/session/renderer/aovs.h"
#include "app/session/renderer/view_stacks.h"
#include "base/stopwatch.h"
#include "cuda/gpu_backend.h"
#include "render/cpu/cpu_backend.h"
#include "render/cpu/thread_arena.h"
#include "render/debug/checked_tracer.h"
#include "render/flatten/flattener.h"
#include "render/flatten/storage/hash.h"
#include "render/flatten/storage/validate.h"
#include "render/guiding/guide_trainer.h"
#include "render/schedule/adaptive.h"
#include "render/schedule/device_scheduler.h"

namespace twinray {
namespace {

std::unique_ptr<Backend> make_backend(Device device, const DeviceOptions& options) {
  if (device == Device::cpu) return make_cpu_backend(options.checks_indices);
  return cuda::make_gpu_backend({options.gpu_index, options.gpu_memory, options.checks_indices});
}

DeviceOptions options_for(const DeviceId& id, DeviceOptions options) {
  if (id.device == Device::gpu) options.gpu_index = id.gpu_index;
  return options;
}

std::vector<kernel::AovSlice> guide_slices() {
  return {kernel::DenoiserGuides::slices.begin(), kernel::DenoiserGuides::slices.end()};
}

SampleFaults faults_in(const kernel::SampleLog& log, const kernel::FilmShape& film) {
  if (log.count == 0) return {};
  return {log.count, film.x + log.first_pixel() % film.width, film.y + log.first_pixel() / film.width % film.height,
          log.first_sample()};
}

}  // namespace

class Renderer::Implementation {
 public:
  Implementation(Device device, const DeviceOptions& options)
      : options_(options),
        arena_(options.threads == 0 ? tbb::task_arena::automatic : static_cast<int>(options.threads)),
        device_(device),
        scheduler_(make_backend(device, options)) {}

  /// Runs the work on this renderer's threads.
  auto run(auto work) { return arena_.execute(work); }

  void add_worker(std::unique_ptr<Worker> worker) {
    if (flattener_) throw std::logic_error("devices must be added before the first update()");
    scheduler_.add_secondary(std::move(worker));
  }

  UpdateReport update(const Scene& scene, const RenderRegion& region, std::span<const CameraView> views) {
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
    std::unique_ptr<Flattener> flattener =
        is_first ? std::make_unique<Flattener>(spare_bytes()) : std::move(flattener_);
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
    const bool has_another_region =
        before.samples != region.samples || before.noise_threshold != region.noise_threshold;
    // Once adaptive sampling has stopped every pixel, the coverage no longer tells how many samples they have.
    const SampleCoverage& traced = scheduler_.coverage().traced;
    const uint32_t most_samples = traced.pixels() > 0 ? traced.end() : earlier_spp;
    if (changed || has_another_region || most_samples > spp()) restart();
    return {build_seconds, uploading.seconds(), bytes};
  }

  size_t count_stackable(std::span<const CameraView> views) const {
    if (options_.checks_indices || region_.noise_threshold > 0 || region_.passes.occlusion) return 1;
    // A stack needs enough samples for a GPU's queues to stay full, and its film must be small beside them.
    constexpr uint64_t enough_samples = 1U << 27;
    uint64_t pixels = min<uint64_t>(enough_samples / spp(), device_ == Device::gpu ? 1U << 22 : 1U << 16);
    if (options_.gpu_memory != 0) pixels = min(pixels, options_.gpu_memory / 2048);
    pixels /= 1 + setup_.layers.count() / 4;
    const auto most = clamp<size_t>(pixels / flat().constants.film.pixels(), 1, views.size());
    return twinray::count_stackable(flat(), setup_.settings, views.first(most));
  }

  UpdateReport switch_device(Device device) {
    if (device == device_) return {};
    const Stopwatch uploading;
    std::unique_ptr<Backend> backend = make_backend(device, options_);
    const uint64_t bytes = flattener_ ? backend->upload(flattener_->flat()) : 0;
    scheduler_.replace_primary(std::move(backend), flattener_ != nullptr);
    device_ = device;
    aovs_.clear();
    return {.upload_seconds = uploading.seconds(), .uploaded_bytes = bytes};
  }

  UpdateReport switch_devices(std::span<const DeviceId> devices) {
    const Stopwatch uploading;
    const DeviceOptions primary = options_for(devices.front(), options_);
    DeviceScheduler next(make_backend(devices.front().device, primary));
    for (const DeviceId& id : devices.subspan(1))
      next.add_secondary(make_backend(id.device, options_for(id, options_)));
    const uint64_t bytes = flattener_ ? next.upload(flattener_->flat()) : 0;
    if (flattener_ && scheduler_.coverage().samples() > 0) {
      const SavedFilmView saved = scheduler_.back_up();
      next.resume({saved.film, saved.coverage});
      earlier_stats_ += scheduler_.stats();
    } else if (flattener_) {
      next.start();
    }
    scheduler_ = std::move(next);
    options_ = primary;
    device_ = devices.front().device;
    aovs_.clear();
    return {.upload_seconds = uploading.seconds(), .uploaded_bytes = bytes};
  }

  void restart() {
    scheduler().start();
    earlier_stats_ = {};
    seconds_ = training_seconds_ = 0;
    has_preview_samples_ = false;
  }

  void resume(SavedFilm saved) {
    if (const kernel::LightPasses passes = saved.film.shape.layers.passes; passes != region_.passes) {
      throw InputError(fmt::format(
          "its samples were traced for the light passes {}, not {}; ask for the same ones, or start a new file",
          describe(passes), describe(region_.passes)));
    }
    if (saved.film.shape != flat().constants.film) throw InputError("the saved samples are of another image's shape");
    const SampleCoverage& traced = saved.coverage.traced;
    if (const auto& part = region_.samples; part && traced.samples(*part) < traced.samples())
      throw InputError(fmt::format("it has samples outside the {}:{} asked for", part->begin, part->end));
    if (const uint32_t end = max(traced.end(), std::ranges::max(saved.film.counts)); end > spp())
      throw InputError(fmt::format("it has samples up to {}, which is more than the {} asked for", end, spp()));
    scheduler_.resume(std::move(saved));
    earlier_stats_ = {};
    seconds_ = training_seconds_ = 0;
    has_preview_samples_ = false;
  }

  void train(double seconds) {
    if (!is_training()) return;
    require_device();
    const Stopwatch training;
    scheduler_.run_on_primary([&](Backend& device) { trainer_->advance(device, seconds); });
    if (!is_training() && flat().guide.cells.size() > 0) {
      scheduler_.share_guide();
      const double so_far = training_seconds_;
      if (has_preview_samples_) restart();
      training_seconds_ = so_far;
    }
    has_preview_samples_ = has_preview_samples_ && is_training();
    training_seconds_ += training.seconds();
  }

  void set_guide(const FlatGuide& guide) {
    flat();
    flattener_->guide() = guide;
    scheduler_.share_guide();
  }

  void advance(double seconds) {
    if (flattener_ && !has_preview_samples_ && progress().is_complete()) return;
    train(seconds);
    if (!is_training()) trace(seconds);
  }

  void trace(double seconds, const Interrupt& is_interrupted = {}) {
    if (flattener_ && progress().is_complete()) return;
    require_device();
    has_preview_samples_ = is_training();
    const Stopwatch tracing;
    Interval samples = wanted_samples();
    if (region_.noise_threshold > 0) samples.end = min(samples.end, adapt());
    scheduler().trace(samples, seconds, is_interrupted);
    seconds_ += tracing.seconds();
  }

  std::optional<uint32_t> output_gpu() {
    return scheduler().gather_on_primary().film_on_host() == nullptr ? std::optional(options_.gpu_index) : std::nullopt;
  }

  std::string canonical_scene_hash(const Scene& scene) {
    if (flat().revision() == unedited_revision_) return hash_of_arrays(flat());
    Flattener fresh;
    fresh.update(scene, std::bind_front(&Backend::build_bvh, &scheduler_.primary()));
    return hash_of_arrays(fresh.flat());
  }

  void resolve(kernel::FilmValue value, std::span<uint32_t> words) {
    check_room(words.size() / channels_in(value, setup_.layers));
    scheduler_.gather_on_primary().resolve(value, words);
  }

  Image image(const DenoiseFilm& denoise) {
    return image_of(flat().constants.film, flat().constants.has_transparent_background,
                    std::bind_front(&Implementation::resolve, this), denoise);
  }

  std::vector<std::string> light_groups() {
    flat();
    return flattener_->light_groups().names_in_pass();
  }

  /// Returns the primary device, once it holds all of the samples and has computed these AOVs. The scene may be null if
  /// they need no labels.
  Backend& backend_with(std::vector<kernel::AovSlice> slices, const Scene* scene) {
    Backend& primary = scheduler().gather_on_primary();
    std::erase_if(slices, [&](kernel::AovSlice slice) { return value_of(slice).has_value(); });
    aovs_.require(primary, std::move(slices), spp(), scene, views_);
    return primary;
  }

  void copy_aov_to(kernel::AovSlice slice, const Scene* scene, std::span<uint32_t> values) {
    check_room(values.size() / slice.channels);
    Backend& primary = backend_with({slice}, scene);
    const std::optional value = value_of(slice);
    value ? primary.resolve(*value, values) : primary.copy_aov_to(slice, values);
  }

  AovImages aov_images(const std::vector<kernel::AovSlice>& slices, const Scene* scene) {
    backend_with(slices, scene);
    AovImages images(flat().constants.film.pixels());
    if (region_.passes.light_groups) images.light_groups = light_groups();
    for (const kernel::AovSlice slice : slices) {
      if (!images.has(slice)) copy_aov_to(slice, scene, images.add(slice));
    }
    return images;
  }

  void copy_denoised_to(std::span<Rgb> pixels) {
    check_room(pixels.size());
    if (!setup_.layers.has_plate()) return denoise(kernel::FilmPart::foreground, pixels, {});
    const Image composited = denoised();
    scheduler_.gather_on_primary().copy_from_host(composited.pixels(), pixels);
  }

  Image denoised() {
    return image([&](kernel::FilmPart part, Image& result) { denoise(part, result.pixels(), result.alpha()); });
  }

  std::optional<PickResult> pick(Vec2 point) const { return twinray::pick(flat().view(), point); }

  std::vector<PathTrace> trace_pixel(uint32_t x, uint32_t y, uint32_t first_sample, uint32_t sample_count) {
    const uint32_t pixel = pixel_at(x, y);
    finish_training();
    const std::vector<kernel::PathRecord> records = scheduler_.primary().record({pixel, 1, first_sample, sample_count});
    const kernel::SceneView scene = flattener_->flat().view();
    std::vector<PathTrace> traces(records.size());
    std::ranges::transform(records, traces.begin(), [&](const auto& record) { return describe_path(record, scene); });
    return traces;
  }

  std::optional<Divergence> find_divergence(uint32_t x, uint32_t y) {
    constexpr uint32_t samples_at_once = 1024;
    finish_training();
    for (WorkTile tile{pixel_at(x, y), 1}; tile.first_sample < spp(); tile.first_sample += tile.sample_count) {
      tile.sample_count = min(samples_at_once, spp() - tile.first_sample);
      const auto on_cpu = record_on_cpu(flattener_->flat().view(), tile);
      if (auto divergence = twinray::find_divergence(on_cpu, scheduler_.primary().record(tile))) return divergence;
    }
    return std::nullopt;
  }

  Progress progress() const {
    if (!flattener_) return {};
    const FilmCoverage& coverage = scheduler_.coverage();
    const SampleCoverage& traced = coverage.traced;
    const Interval wanted = wanted_samples();
    kernel::TraceStats stats = scheduler_.stats();
    stats += earlier_stats_;
    return {.complete_spp = traced.pixels() > 0 ? traced.complete_spp() : spp(),
            .samples = coverage.samples(),
            .total_samples = coverage.samples() + uint64_t{traced.pixels()} * wanted.size() - traced.samples(wanted),
            .rays = stats.rays,
            .seconds = training_seconds_ + seconds_,
            .training_seconds = training_seconds_,
            .is_training = is_training(),
            .not_a_number = faults_in(stats.not_a_number, flat().constants.film),
            .saturated = faults_in(stats.saturated, flat().constants.film)};
  }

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
  uint64_t spare_bytes() const {
    constexpr uint64_t most = uint64_t{512} << 20;
    return options_.gpu_memory == 0 ? most : min(most, options_.gpu_memory / 16);
  }

  std::optional<kernel::FilmValue> value_of(kernel::AovSlice slice) const {
    return film_value_of(slice, setup_.layers, setup_.settings.transparent);
  }

  void denoise(kernel::FilmPart part, std::span<Rgb> pixels, std::span<float> alpha) {
    if (!flat().constants.film.keeps_squares) throw std::logic_error("denoising needs a region that keeps variance");
    if (views_.size() > 1) throw std::logic_error("a stack of views cannot be denoised");
    backend_with(guide_slices(), nullptr).denoise(part, pixels, alpha);
  }

  bool is_training() const { return flattener_ && !trainer_->is_finished(); }

  void finish_training() {
    while (is_training()) train(0.25);
  }

  void require_device() const {
    if (scheduler_.names().empty()) throw DeviceError("every device has failed; switch to another to go on");
  }

  void check_room(size_t pixels) const {
    if (pixels < flat().constants.film.pixels())
      throw std::logic_error("the image is larger than the room for its copy");
  }

  uint32_t spp() const { return setup_.settings.spp; }
  Interval wanted_samples() const { return region_.samples.value_or(Interval{0, spp()}); }

  /// Stops the converged pixels if adaptive sampling is due to decide, and returns the spp of its next decision.
  uint32_t adapt() {
    const auto is_due = [&] {
      const SampleCoverage& traced = scheduler_.coverage().traced;
      return traced.end() > 0 && traced.complete_spp() == traced.end() &&
             next_convergence_check(traced.end() - 1) == traced.end();
    };
    if (is_due()) scheduler_.gather_on_primary();  // It may find that a device has failed, and some samples are gone.
    if (is_due()) {
      scheduler_.set_active_pixels(find_unconverged_pixels(scheduler_.coverage(), scheduler_.coverage().traced.end(),
                                                           scheduler_.primary().noise(), flat().constants.film,
                                                           region_.noise_threshold));
    }
    return next_convergence_check(scheduler_.coverage().traced.complete_spp());
  }

  /// Returns the index in the film of a pixel of the whole image. Throws InputError if it lies outside the crop.
  uint32_t pixel_at(uint32_t x, uint32_t y) const {
    const kernel::FilmShape& film = flat().constants.film;
    if (x - film.x < film.width && y - film.y < film.height) return (y - film.y) * film.width + x - film.x;
    if (region_.crop)
      throw InputError(fmt::format("pixel {},{} lies outside the crop of {}x{} at {},{}", x, y, film.width, film.height,
                                   film.x, film.y));
    throw InputError(fmt::format("there is no pixel {},{} in an image of {}x{}; they count from 0,0 at the top left", x,
                                 y, film.width, film.height));
  }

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

std::optional<std::string> find_gpu_problem(uint32_t index) { return cuda::find_problem(index); }

std::vector<std::string> visible_gpus() { return cuda::visible_gpus(); }

Renderer::Renderer(Device device, const DeviceOptions& options)
    : implementation_(std::make_unique<Implementation>(device, options)) {}
Renderer::Renderer(std::span<const DeviceId> devices, const DeviceOptions& options)
    : Renderer(devices.front().device, options_for(devices.front(), options)) {
  for (const DeviceId& id : devices.subspan(1)) add_device(id.device, options_for(id, options));
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::add_device(Device device, const DeviceOptions& options) { add_worker(make_backend(device, options)); }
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
