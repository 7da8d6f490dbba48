#include "app/session/job/render_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/job/fingerprint.h"
#include "app/session/output/outputs.h"
#include "app/session/setup/playback.h"

namespace twinray {
namespace {

Renderer renderer_for(const std::vector<DeviceName>& names, const DeviceOptions& options) {
  const DeviceSelection selection = select_devices(names);
  std::ranges::for_each(selection.warnings, print_warning);
  return {selection.devices, options};
}

DeviceChoice device_to_start(const RenderOptions& options, const JobOptions& job) {
  if (job.devices.empty()) return DeviceChoice(options.device, options.resources.gpu_index);
  const auto gpu = std::ranges::find(job.devices, Device::gpu, &DeviceName::device);
  return gpu == job.devices.end() ? DeviceChoice(Device::cpu) : DeviceChoice(Device::gpu, gpu->index.value_or(0));
}

}  // namespace

RenderRegion adopt_output(const Output& output, RenderOptions& options, JobOptions& job) {
  if (!job.overrides_denoiser && (output.denoise || job.denoiser)) job.denoiser = output.denoiser;
  require_denoiser(job.denoiser);
  const bool can_store_aovs =
      options.images.empty() || job.checkpoint || std::ranges::any_of(options.images, takes_aovs);
  if (!job.overrides_passes && can_store_aovs) options.aovs = output.passes;

  RenderRegion region = job.region;
  region.keeps_variance = job.checkpoint || region.samples || job.denoiser || !options.aovs.empty();
  region.passes = light_passes_for(options.aovs);
  return region;
}

RenderJob::RenderJob(RenderOptions& options, JobOptions& job)
    : options_(options),
      job_(job),
      reporter_{options.quiet || options.scene.hides_warnings},
      device_(device_to_start(options, job)),
      opened_(open_scene(options.scene, reporter_)),
      region_(adopt_output(opened_.scene.output, options, job)) {
  if (const uint64_t count = opened_.summary.empty_triangles; count > 0)
    reporter_.say(fmt::format("Dropped {} with no area", format_count(count, "triangle")));
}

Renderer& RenderJob::renderer() {
  if (!renderer_) {
    renderer_ = job_.devices.empty() ? Renderer(device_.settle(reporter_), options_.resources)
                                     : renderer_for(job_.devices, options_.resources);
  }
  return *renderer_;
}

void RenderJob::choose_view(const FrameSpec& spec) {
  choose_seed(opened_, spec.options.scene);
  if (!spec.camera) return;
  if (cameras_.empty()) cameras_.swap(opened_.scene.cameras);
  choose_camera(opened_, cameras_[*spec.camera], options_.scene);
}

void RenderJob::set_up(const FrameSpec& spec) {
  Scene& scene = opened_.scene;
  choose_view(spec);
  if (spec.options.scene.frame) go_to_frame(*spec.options.scene.frame, scene);
  if (spec.camera) scene.camera = scene.camera.at(scene.time());
}

std::string RenderJob::render_hash(const FrameSpec& spec) const {
  const Scene& scene = opened_.scene;
  return hash_of_render(fingerprint(spec.options.scene),
                        {scene.settings.spp, region_.samples, scene.display, options_.aovs, job_.denoiser,
                         options_.depth_scale, encoding_of(scene)});
}

ExitStatus RenderJob::exit_status(bool has_work_left) const {
  if (has_unsaved_checkpoint_) return ExitStatus::output_failed;
  return job_.pending_stop().value_or(has_work_left ? ExitStatus::out_of_time : ExitStatus::done);
}

}  // namespace twinray
