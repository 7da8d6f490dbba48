#pragma once

#include <twinray/renderer.h>

#include <algorithm>
#include <functional>

#include "app/library/fifo_mutex.h"
#include "app/library/state.h"
#include "app/session/job/fingerprint.h"
#include "app/session/renderer/renderer.h"

namespace twinray::v1 {

struct Renderer::State {
  State(std::vector<DeviceId> ids, const RendererOptions& given)
      : options(given),
        devices(std::move(ids)),
        renderer(devices, {.threads = options.threads, .gpu_memory = options.gpu_memory}),
        initial_device_name(renderer.device_name()) {}

  const twinray::Scene& require_scene() const {
    if (!has_scene) throw InputError("the renderer has no scene: update() gives it one");
    return scene;
  }

  /// Takes a snapshot of the scene, whose mutex the caller holds. Returns the bytes that were uploaded.
  uint64_t update(const Scene::State& source, RenderRegion wanted) {
    check_region(wanted, source.scene.settings);  // This comes first, so that a refusal leaves the earlier scene.
    wanted.passes = requested_passes | light_passes_for(source.scene.output.passes);
    has_scene = false;
    ++film_generation;
    const UpdateReport report = renderer.update(source.scene, wanted);
    scene = source.scene;
    region = wanted;
    identity = source.origin ? source.origin->identity_of(source.scene) : std::nullopt;
    has_scene = true;
    return report.uploaded_bytes;
  }

  /// Gives the film exactly these layers, and calls `fill` to give it samples. If anything fails, the film is as
  /// before.
  void replace_film(kernel::LightPasses passes, const std::function<void()>& fill);

  /// Makes sure that the film has the layers of some AOVs from now on, if need be by tracing its samples again.
  void require_layers(std::span<const Aov> aovs);

  void warn_once(const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }

  RendererOptions options;
  std::vector<DeviceId> devices;
  twinray::Renderer renderer;
  std::string initial_device_name;  ///< The name that `devices` had before any of them failed.

  bool has_scene = false;
  twinray::Scene scene;  ///< A snapshot from the last update(), for names and fingerprints after the scene has changed.
  RenderRegion region;
  kernel::LightPasses requested_passes{};  ///< Those that callers have read, which later renders keep.
  std::optional<SceneIdentity> identity;   ///< If no file describes the scene, this is found when it is first needed.

  /// Counts the calls that may have discarded samples. While it stays the same, the film has only gained samples.
  uint64_t film_generation = 0;

  std::vector<std::string> warnings;
  FifoMutex mutex;
};

}  // namespace twinray::v1
