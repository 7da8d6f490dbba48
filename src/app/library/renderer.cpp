// The Renderer's devices, scene and images. render.cpp has its loop and its checkpoints, and trace.cpp its rays.

#include <fmt/format.h>

#include "app/library/passes.h"
#include "app/library/renderer_state.h"
#include "app/session/job/options.h"
#include "app/session/output/metadata.h"
#include "app/session/renderer/faults.h"
#include "app/session/setup/devices.h"
#include "base/image/identity.h"
#include "base/in_quotes.h"
#include "base/lowercase.h"
#include "cuda/gpu_backend.h"

namespace twinray::v1 {
namespace {

DeviceSelection selection_for(Device device, const RendererOptions& options) {
  if (device > Device::gpu) throw InputError("there is no such device");
  const bool is_gpu = device == Device::gpu || (device == Device::automatic && !find_gpu_problem(options.gpu));
  return {{is_gpu ? DeviceId{twinray::Device::gpu, options.gpu} : DeviceId{}}};
}

DeviceSelection selection_for(std::string_view devices, const RendererOptions& options) {
  if (devices == "auto") return selection_for(Device::automatic, options);
  if (devices == "gpu") return selection_for(Device::gpu, options);
  try {
    return select_devices(parse_devices(devices));
  } catch (const twinray::InputError&) {
    throw InputError(
        fmt::format("unknown device {}; there are auto, cpu, gpu, gpus for every GPU, all, and lists "
                    "such as gpu0,gpu1,cpu",
                    in_quotes(devices)));
  }
}

std::unique_ptr<Renderer::State> start_devices(auto devices, const RendererOptions& options) {
  if (options.threads > 1024) throw InputError("there may be at most 1024 threads");
  return with_public_errors([&] {
    DeviceSelection selection = selection_for(devices, options);
    auto state = std::make_unique<Renderer::State>(std::move(selection.devices), options);
    state->warnings = std::move(selection.warnings);
    return state;
  });
}

void switch_to(Renderer::State& state, const DeviceSelection& selection) {
  const bool has_lost_device = state.renderer.device_name() != state.initial_device_name;
  if (selection.devices == state.devices && !has_lost_device) return;
  state.renderer.switch_devices(selection.devices);
  state.devices = selection.devices;
  state.initial_device_name = state.renderer.device_name();
  for (const std::string& warning : selection.warnings) state.warn_once(warning);
}

RenderRegion to_region(const UpdateOptions& options) {
  RenderRegion region{.noise_threshold = options.noise_threshold, .keeps_variance = true};
  if (const auto& crop = options.crop) region.crop = {crop->x, crop->y, crop->width, crop->height};
  if (const auto& samples = options.samples) region.samples = {samples->begin, samples->end};
  return region;
}

/// Copies a pass into the memory of the first device, or of the host.
Image copy_pass(Renderer::State& state, const PassChoice& pass, bool on_device) {
  if (pass.aov) state.require_layers({&*pass.aov, 1});
  const RenderSettings& settings = state.require_scene().settings;
  const twinray::Renderer& renderer = state.renderer;
  const twinray::Crop crop = state.region.crop.value_or(twinray::Crop{0, 0, settings.width, settings.height});
  const Image image =
      pass.allocate(crop.width, crop.height, renderer.setup().layers, on_device ? renderer.output_gpu() : std::nullopt);
  pass.copy(renderer, state.scene, {static_cast<uint32_t*>(image.data.get()), image.size()});
  return image;
}

}  // namespace

Renderer::Renderer(Device device, const RendererOptions& options) {
  check_processor();
  state_ = start_devices(device, options);
}

Renderer::Renderer(std::string_view devices, const RendererOptions& options) {
  check_processor();
  state_ = start_devices(devices, options);
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Device Renderer::device() const {
  return with_lock(state_, [](const State& state) {
    return state.renderer.device() == twinray::Device::gpu ? Device::gpu : Device::cpu;
  });
}

std::string Renderer::device_name() const {
  return with_lock(state_, [](const State& state) { return state.renderer.device_name(); });
}

void Renderer::switch_device(Device device) {
  with_lock(state_, [&](State& state) { switch_to(state, selection_for(device, state.options)); });
}

void Renderer::switch_device(std::string_view devices) {
  with_lock(state_, [&](State& state) { switch_to(state, selection_for(devices, state.options)); });
}

uint64_t Renderer::update(const Scene& scene, const UpdateOptions& options) {
  return with_lock(state_, [&](State& state) {
    const std::scoped_lock lock(scene.state_->mutex);
    return state.update(*scene.state_, to_region(options));
  });
}

Progress Renderer::progress() const {
  return with_lock(state_, [](const State& state) {
    const twinray::Progress progress = state.renderer.progress();
    return Progress{.spp = progress.complete_spp,
                    .samples = progress.samples,
                    .total_samples = progress.total_samples,
                    .rays = progress.rays,
                    .seconds = progress.seconds,
                    .nan_samples = progress.not_a_number.count,
                    .saturated_samples = progress.saturated.count,
                    .peak_gpu_memory = state.renderer.peak_gpu_memory()};
  });
}

Image Renderer::read_on_device(Pass pass, Denoiser denoiser) const {
  return with_lock(state_, [&](State& state) {
    const PassChoice choice(pass, denoiser);
    if (denoiser == Denoiser::builtin) return copy_pass(state, choice, true);
    state.require_scene();
    if (state.renderer.output_gpu())
      throw InputError("Open Image Denoise returns its image to the host, so read() gives it");
    return copy_of(choice, resolve_image(state.renderer, choice.denoiser));
  });
}

Image Renderer::read(Pass pass, Denoiser denoiser) const {
  return with_lock(state_, [&](State& state) {
    const PassChoice choice(pass, denoiser);
    state.require_scene();
    if (denoiser != Denoiser::builtin) return copy_of(choice, resolve_image(state.renderer, choice.denoiser));
    return copy_pass(state, choice, false);
  });
}

Picture Renderer::picture(Pass pass, Denoiser denoiser) const {
  return with_lock(state_, [&](const State& state) {
    const PassChoice choice(pass, denoiser);
    choice.require_color();
    const Display& display = state.require_scene().display;
    return to_picture(resolve_image(state.renderer, choice.denoiser), display);
  });
}

void Renderer::save(const std::filesystem::path& path, Pass pass, const std::vector<Pass>& layers,
                    Denoiser denoiser) const {
  with_lock(state_, [&](State& state) {
    ImageFileRequest request(path, pass, layers, denoiser);
    const twinray::Scene& scene = state.require_scene();
    if (layers.empty() && !request.pass.aov && lowercase_extension(path) == ".exr")
      request.layers = scene.output.passes;
    state.require_layers(request.aovs());
    const twinray::Renderer& renderer = state.renderer;
    const AovImages aovs = renderer.aovs(scene, request.aovs());
    const twinray::Image color = resolve_image(renderer, request.pass.denoiser);
    ImageMetadata metadata = metadata_of(renderer.progress(), renderer.setup(), scene.display);
    metadata.merge(metadata_of_ids(scene, request.aovs()));
    request.write(color, request.pass.denoiser ? std::optional(renderer.image()) : std::nullopt, aovs, scene.display,
                  scene.output, metadata, crop_window_of(renderer.setup()));
  });
}

std::vector<std::string> Renderer::warnings() const {
  return with_lock(state_, [](State& state) {
    for (const std::string& failure : state.renderer.take_device_failures())
      state.warn_once("going on without " + failure);
    std::vector<std::string> texts = state.warnings;
    std::ranges::transform(warnings_of(state.renderer.progress()), std::back_inserter(texts), &FaultWarning::text);
    return texts;
  });
}

std::string Renderer::image_hash() const {
  return with_lock(state_, [](const State& state) {
    state.require_scene();
    return twinray::image_hash(state.renderer.image());
  });
}

}  // namespace twinray::v1
