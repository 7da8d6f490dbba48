#include "app/api/renderer.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <stdexcept>

#include "base/stopwatch.h"
#include "cuda/gpu_backend.h"
#include "render/cpu_backend.h"
#include "render/flatten/flattener.h"
#include "render/flatten/validate.h"
#include "render/kernel/materials/cut_out.h"
#include "render/pace.h"
#include "render/schedule.h"

namespace twinray {
namespace {

/// Long enough for the GPU's queues to fill, short enough for a progress bar and for Ctrl-C.
constexpr double seconds_per_pass = 0.25;

std::unique_ptr<Backend> make_backend(Device device, const DeviceOptions& options) {
  if (device == Device::cpu) return make_cpu_backend(options.checks_indices);
  return cuda::make_gpu_backend({options.gpu_index, options.gpu_memory, options.checks_indices});
}

SampleFaults describe(const kernel::SampleLog& log, uint32_t width) {
  if (log.count == 0) return {};
  return {log.count, log.first_pixel() % width, log.first_pixel() / width, log.first_sample()};
}

}  // namespace

class Renderer::Implementation {
 public:
  Implementation(Device device, const DeviceOptions& options)
      : options_(options),
        arena_(options.threads == 0 ? tbb::task_arena::automatic : static_cast<int>(options.threads)),
        device_(device),
        backend_(make_backend(device, options)) {}

  /// Runs the work on this renderer's threads.
  auto run(auto work) { return arena_.execute(work); }

  UpdateReport update(const Scene& scene) {
    scene.check_settings();
    // Until the update has succeeded there is no scene; the flattener is of no use after a failure.
    std::unique_ptr<Flattener> flattener = flattener_ ? std::move(flattener_) : std::make_unique<Flattener>();
    const Stopwatch building;
    const Revision validated = options_.checks_indices ? 0 : flattener->flat().revision();
    const bool changed = flattener->update(scene, std::bind_front(&Backend::build_tree, backend_.get()));
    validate(flattener->flat(), validated);
    const double build_seconds = building.seconds();

    const Stopwatch uploading;
    const uint64_t bytes = backend_->upload(flattener->flat());
    flattener_ = std::move(flattener);
    spp_ = scene.settings.spp;
    if (changed || schedule_.begun_spp() > spp_) start_again();
    return {build_seconds, uploading.seconds(), bytes};
  }

  UpdateReport switch_device(Device device) {
    if (device == device_) return {};
    const Stopwatch uploading;
    std::unique_ptr<Backend> backend = make_backend(device, options_);
    uint64_t bytes = 0;
    if (flattener_) {
      bytes = backend->upload(flattener_->flat());
      if (schedule_.samples() > 0) backend->set_film(backend_->film());
    }
    backend_ = std::move(backend);
    device_ = device;
    pace_ = {};
    return {.upload_seconds = uploading.seconds(), .uploaded_bytes = bytes};
  }

  void restart() {
    require_scene();
    start_again();
  }

  void advance(double seconds) {
    require_scene();
    const uint64_t size = pace_.size_for(seconds, backend_->small_pass());
    const Pass pass = schedule_.next(spp_, size);
    if (pass.size() == 0) return;

    const Stopwatch tracing;
    tally_ += backend_->trace(pass);
    schedule_.finish(pass);
    pace_.record(size, pass.size(), tracing.seconds());
    seconds_ += tracing.seconds();
  }

  Image image() {
    require_scene();
    return backend_->image();
  }

  void copy_image_to(std::span<Rgb> pixels) {
    require_scene();
    if (pixels.size() < schedule_.pixels()) throw std::logic_error("the image is larger than the room for its copy");
    backend_->copy_means_to(pixels);
  }

  std::optional<Sighting> look_through(Vec2 point) const {
    require_scene();
    const kernel::SceneView scene = flattener_->flat().view();
    const Vec2 from_first_pixel = point * Vec2(scene.camera.width, scene.camera.height) - 0.5f;
    const kernel::Ray ray = scene.camera.ray_through(0, from_first_pixel);
    const auto hit = kernel::cast<kernel::Query::closest_hit>(scene, scene.camera.clipped(ray),
                                                              kernel::CutOuts{kernel::key_of_ray(scene, {}, 0, false)});
    if (!hit) return std::nullopt;
    return Sighting{scene.objects[scene.object_of(hit)].id, scene.camera.distance_to_near_plane(ray) + hit.t};
  }

  std::vector<PathTrace> trace_pixel(uint32_t x, uint32_t y, uint32_t first_sample, uint32_t sample_count) const {
    const std::vector<kernel::PathRecord> records = backend_->record({pixel_at(x, y), 1, first_sample, sample_count});
    const kernel::SceneView scene = flattener_->flat().view();
    std::vector<PathTrace> traces(records.size());
    std::ranges::transform(records, traces.begin(), [&](const auto& record) { return describe_path(record, scene); });
    return traces;
  }

  std::optional<Parting> find_parting(uint32_t x, uint32_t y) const {
    constexpr uint32_t samples_at_once = 1024;
    for (Pass pass{pixel_at(x, y), 1}; pass.first_sample < spp_; pass.first_sample += pass.sample_count) {
      pass.sample_count = min(samples_at_once, spp_ - pass.first_sample);
      const auto on_cpu = record_on_cpu(flattener_->flat().view(), pass);
      if (auto parting = twinray::find_parting(on_cpu, backend_->record(pass))) return parting;
    }
    return std::nullopt;
  }

  Progress progress() const {
    if (!flattener_) return {};
    const uint32_t width = flattener_->flat().constants.camera.width;
    return {.complete_spp = schedule_.complete_spp(),
            .samples = schedule_.samples(),
            .total_samples = uint64_t{schedule_.pixels()} * spp_,
            .rays = tally_.rays,
            .seconds = seconds_,
            .not_a_number = describe(tally_.not_a_number, width),
            .saturated = describe(tally_.saturated, width)};
  }

  Device device() const { return device_; }
  const Backend& backend() const { return *backend_; }

 private:
  void require_scene() const {
    if (!flattener_) throw std::logic_error("the renderer has no scene: update() has not succeeded");
  }

  uint32_t pixel_at(uint32_t x, uint32_t y) const {
    require_scene();
    const kernel::Camera& camera = flattener_->flat().constants.camera;
    if (x < camera.width && y < camera.height) return y * camera.width + x;
    throw InputError(fmt::format("there is no pixel {},{} in an image of {}x{}; they count from 0,0 at the top left", x,
                                 y, camera.width, camera.height));
  }

  void start_again() {
    if (schedule_.samples() > 0) backend_->clear_film();
    schedule_ = Schedule(flattener_->flat().constants.camera.pixel_count());
    tally_ = {};
    seconds_ = 0;
  }

  DeviceOptions options_;
  tbb::task_arena arena_;
  std::unique_ptr<Flattener> flattener_;
  Device device_;
  std::unique_ptr<Backend> backend_;
  Pace pace_;

  uint32_t spp_ = 0;
  Schedule schedule_;
  kernel::Tally tally_;
  double seconds_ = 0;
};

std::optional<std::string> find_gpu_problem() { return cuda::find_problem(); }

Renderer::Renderer(Device device, const DeviceOptions& options)
    : implementation_(std::make_unique<Implementation>(device, options)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

UpdateReport Renderer::update(const Scene& scene) {
  return implementation_->run([&] { return implementation_->update(scene); });
}

UpdateReport Renderer::switch_device(Device device) { return implementation_->switch_device(device); }

void Renderer::restart() { implementation_->restart(); }

void Renderer::advance(double seconds) {
  implementation_->run([&] { implementation_->advance(seconds); });
}

void Renderer::render(const std::function<bool(const Progress&)>& keep_going) {
  do {
    advance(seconds_per_pass);
  } while ((!keep_going || keep_going(progress())) && !progress().is_complete());
}

Image Renderer::image() const {
  return implementation_->run([&] { return implementation_->image(); });
}

void Renderer::copy_image_to(std::span<Rgb> pixels) const {
  implementation_->run([&] { implementation_->copy_image_to(pixels); });
}

std::optional<Sighting> Renderer::look_through(Vec2 point) const { return implementation_->look_through(point); }

std::vector<PathTrace> Renderer::trace_pixel(uint32_t x, uint32_t y, uint32_t first_sample,
                                             uint32_t sample_count) const {
  return implementation_->run([&] { return implementation_->trace_pixel(x, y, first_sample, sample_count); });
}

std::optional<Parting> Renderer::find_parting(uint32_t x, uint32_t y) const {
  return implementation_->run([&] { return implementation_->find_parting(x, y); });
}

Progress Renderer::progress() const { return implementation_->progress(); }
Device Renderer::device() const { return implementation_->device(); }

std::string Renderer::device_name() const {
  return implementation_->run([&] { return implementation_->backend().name(); });
}

uint64_t Renderer::peak_gpu_memory() const { return implementation_->backend().peak_gpu_memory(); }

}  // namespace twinray
