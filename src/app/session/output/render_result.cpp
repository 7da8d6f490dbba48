#include "app/session/output/render_result.h"

#include <fmt/format.h>

#include <fstream>

#include "app/session/output/json_writer.h"
#include "app/session/renderer/faults.h"
#include "app/session/setup/console.h"
#include "app/session/setup/devices.h"
#include "app/session/setup/open_scene.h"
#include "app/session/setup/replay.h"
#include "base/image/identity.h"

namespace twinray {
namespace {

/// Returns the peak resident size in bytes. getrusage() would count in the peak of the program that started this one.
uint64_t peak_host_memory() {
  std::ifstream status("/proc/self/status");
  uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

}  // namespace

RenderResult result_of(const Renderer& renderer, Image image, const UpdateReport& update) {
  return {std::move(image),       renderer.progress(),        update,          renderer.device(),
          renderer.device_name(), renderer.peak_gpu_memory(), renderer.setup()};
}

std::string describe_render(const SceneOptions& options, const Scene& scene, const Renderer& renderer) {
  return fmt::format("Rendering {} at {}x{}, {} spp, on the {}", scene_name(options), scene.settings.width,
                     scene.settings.height, scene.settings.spp, describe_device(renderer));
}

void warn_of_faulty_samples(const Progress& progress, const SceneOptions* options) {
  for (const auto& [faults, text] : warnings_of(progress)) {
    print_warning(text);
    if (options == nullptr) continue;
    print_to_stderr(
        fmt::format("  {}\n", replay_command(*options, {faults.first_x, faults.first_y, faults.first_sample})));
  }
}

std::string stats_json(const RenderResult& result, double load_seconds, double total_seconds) {
  const Progress& progress = result.progress;
  JsonWriter json;
  json.member("device", result.device == Device::gpu ? "gpu" : "cpu");
  json.member("device_name", result.device_name);
  json.member("width", result.image.width());
  json.member("height", result.image.height());
  json.member("spp", progress.complete_spp);
  json.member("partial", !progress.is_complete());
  json.member("samples", progress.samples);
  json.member("rays", progress.rays);
  json.member("image_hash", image_hash(result.image));
  json.member("nan_samples", progress.not_a_number.count);
  json.member("saturated_samples", progress.saturated.count);
  json.member("uploaded_bytes", result.update.uploaded_bytes);
  json.object("seconds", [&] {
    json.member("load", load_seconds);
    json.member("build", result.update.build_seconds);
    json.member("upload", result.update.upload_seconds);
    json.member("render", progress.seconds);
    json.member("training", progress.training_seconds);
    json.member("total", total_seconds);
  });
  json.object("memory", [&] {
    json.member("host_peak", peak_host_memory());
    json.member("gpu_peak", result.peak_gpu_memory);
  });
  return json.finish();
}

}  // namespace twinray
