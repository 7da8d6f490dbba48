#include <tbb/task_arena.h>

#include "app/session/renderer/implementation.h"
#include "base/stopwatch.h"
#include "cuda/gpu_backend.h"
#include "render/cpu/cpu_backend.h"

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

}  // namespace

std::optional<std::string> find_gpu_problem(uint32_t index) { return cuda::find_problem(index); }

std::vector<std::string> visible_gpus() { return cuda::visible_gpus(); }

Renderer::Renderer(std::span<const DeviceId> devices, const DeviceOptions& options)
    : Renderer(devices.front().device, options_for(devices.front(), options)) {
  for (const DeviceId& id : devices.subspan(1)) add_worker(make_backend(id.device, options_for(id, options)));
}

Renderer::Implementation::Implementation(Device device, const DeviceOptions& options)
    : options_(options),
      arena_(options.threads == 0 ? tbb::task_arena::automatic : static_cast<int>(options.threads)),
      device_(device),
      scheduler_(make_backend(device, options)) {}

void Renderer::Implementation::add_worker(std::unique_ptr<Worker> worker) {
  if (flattener_) throw std::logic_error("devices must be added before the first update()");
  scheduler_.add_secondary(std::move(worker));
}

UpdateReport Renderer::Implementation::switch_device(Device device) {
  if (device == device_) return {};
  const Stopwatch uploading;
  std::unique_ptr<Backend> backend = make_backend(device, options_);
  const uint64_t bytes = flattener_ ? backend->upload(flattener_->flat()) : 0;
  scheduler_.replace_primary(std::move(backend), flattener_ != nullptr);
  device_ = device;
  aovs_.clear();
  return {.upload_seconds = uploading.seconds(), .uploaded_bytes = bytes};
}

UpdateReport Renderer::Implementation::switch_devices(std::span<const DeviceId> devices) {
  const Stopwatch uploading;
  const DeviceOptions primary = options_for(devices.front(), options_);
  DeviceScheduler next(make_backend(devices.front().device, primary));
  for (const DeviceId& id : devices.subspan(1)) next.add_secondary(make_backend(id.device, options_for(id, options_)));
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

}  // namespace twinray
