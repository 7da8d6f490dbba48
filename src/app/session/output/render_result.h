#pragma once

#include <string>

#include "app/session/setup/options.h"

namespace twinray {

/// All that a render leaves behind, whether it finished or was stopped.
struct RenderResult {
  Image image;
  Progress progress;
  UpdateReport update;
  Device device;
  std::string device_name;
  uint64_t peak_gpu_memory;
  RenderSetup setup;
  AovImages aovs;              ///< Those that were asked for.
  std::optional<Image> noisy;  ///< The image before denoising, if it was denoised.
};

RenderResult result_of(const Renderer& renderer, Image image, const UpdateReport& update);

/// Returns text such as "Rendering a.json at 8x8, 4 spp, on the CPU (2 threads)".
std::string describe_render(const SceneOptions& options, const Scene& scene, const Renderer& renderer);

/// Warns of samples that were NaN or too bright for the film, with the place of the first of each. Given
/// the options that the scene came from, it also tells how to replay them.
void warn_of_faulty_samples(const Progress& progress, const SceneOptions* options = nullptr);

/// The text of a --stats file.
std::string stats_json(const RenderResult& result, double load_seconds, double total_seconds);

}  // namespace twinray
