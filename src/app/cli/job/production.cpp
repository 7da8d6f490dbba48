#include "app/cli/job/production.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/common/playback.h"
#include "app/cli/job/description.h"

namespace twinray::cli {
namespace {

/// The first GPU leads, since the lead also builds the trees and denoises.
Renderer renderer_for(std::vector<DeviceName> names, DeviceOptions options) {
  std::ranges::stable_partition(names, [](const DeviceName& name) { return name.device == Device::gpu; });
  std::optional<Renderer> renderer;
  for (const auto& [device, index] : names) {
    // Where there is no GPU, asking for the first gives the reason.
    const bool is_every_gpu = device == Device::gpu && !index;
    const uint32_t count = is_every_gpu ? max(count_gpus(), names.size() > 1 ? 0U : 1U) : 1;
    for (uint32_t number = 0; number < count; ++number) {
      options.gpu_index = index.value_or(number);
      renderer ? renderer->add_device(device, options) : static_cast<void>(renderer.emplace(device, options));
    }
  }
  return renderer ? *std::move(renderer) : Renderer(Device::gpu, options);
}

std::optional<Device> device_to_start(const RenderOptions& options, const JobOptions& job) {
  if (job.devices.empty()) return options.device;
  return std::ranges::count(job.devices, Device::gpu, &DeviceName::device) > 0 ? Device::gpu : Device::cpu;
}

}  // namespace

Scope scope_of(const RenderOptions& options, const JobOptions& job) {
  Scope scope = job.scope;
  scope.keeps_variance = job.checkpoint || scope.samples || job.denoiser || !options.layers.empty();
  return scope;
}

Production::Production(const RenderOptions& options, const JobOptions& job)
    : options_(options),
      job_(job),
      narrator_{options.quiet || options.scene.hides_warnings},
      scope_(scope_of(options, job)),
      device_(device_to_start(options, job)),
      opened_(open_scene(options.scene, narrator_)) {
  if (const uint64_t count = opened_.summary.empty_triangles; count > 0)
    narrator_.say(fmt::format("Dropped {} with no area", format_count(count, "triangle")));
}

Renderer& Production::renderer() {
  if (!renderer_) {
    renderer_ = job_.devices.empty() ? Renderer(device_.settle(narrator_), options_.resources)
                                     : renderer_for(job_.devices, options_.resources);
  }
  return *renderer_;
}

void Production::set_up(const Shot& shot) {
  Scene& scene = opened_.scene;
  if (shot.options.scene.frame) go_to_frame(*shot.options.scene.frame, scene);
  if (!shot.camera) return;
  scene.camera = scene.cameras[*shot.camera].camera;
  if (!opened_.needs_exposure) return;
  const auto [exposure, is_new] = exposures_.try_emplace(*shot.camera);
  if (is_new) {
    exposure->second = automatic_exposure(shot.options.scene, scene);
    narrator_.say(
        fmt::format("note: and {:+.1f} stops for the camera {:?}", exposure->second, scene.cameras[*shot.camera].name));
  }
  scene.display.exposure = exposure->second;
}

Fingerprint Production::fingerprint(const SceneOptions& of_shot) {
  if (!hash_of_contents_) hash_of_contents_ = hash_of_contents(opened_, of_shot);
  return fingerprint_of(*hash_of_contents_, opened_.scene.settings, of_shot, scope_);
}

}  // namespace twinray::cli
