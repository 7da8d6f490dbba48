#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/session/output/json_writer.h"
#include "app/session/output/trace_text.h"
#include "app/session/setup/devices.h"
#include "app/session/setup/open_scene.h"

namespace twinray::cli {
namespace {

std::string as_text(const std::vector<PathTrace>& paths, TraceWriter& writer) {
  std::string text;
  for (const PathTrace& path : paths) text.append(text.empty() ? "" : "\n").append(writer.describe(path));
  return text;
}

void add_part(JsonWriter& json, TraceWriter& writer, const std::optional<ShapePart>& part) {
  json.member("node", part ? std::optional(writer.node_name(part->shape)) : std::nullopt);
  json.member("shape", part ? std::optional(part->shape) : std::nullopt);
  json.member("triangle", part ? part->triangle : std::nullopt);
}

void add_bounce(JsonWriter& json, TraceWriter& writer, const BounceTrace& bounce) {
  const auto& surface = bounce.surface;
  json.member("event", bounce.event);
  add_part(json, writer, surface ? std::optional(surface->part) : std::nullopt);
  json.member("material", surface ? std::optional(writer.material_name(surface->material)) : std::nullopt);
  json.member("origin", bounce.origin);
  json.member("direction", bounce.direction);
  json.member("pdf", bounce.pdf);
  json.member("throughput", bounce.throughput);
  json.member("distance", bounce.distance);
  json.member("normal", surface ? std::optional(surface->normal) : std::nullopt);
  json.member("uv", surface ? std::optional(surface->uv) : std::nullopt);
  json.member("emitted", bounce.emitted);
  if (const auto& light = bounce.light) {
    json.object("light", [&] {
      json.member("kind", light->kind);
      add_part(json, writer, light->part);
      json.member("pdf", light->pdf);
      json.member("origin", light->origin);
      json.member("direction", light->direction);
      json.member("radiance", light->radiance);
      json.member("blocked", light->is_blocked);
    });
  } else {
    json.member("light", std::optional<bool>());
  }
  json.member("radiance", bounce.radiance);
}

std::string as_json(const std::vector<PathTrace>& paths, TraceWriter& writer, glm::uvec2 pixel, Device device) {
  JsonWriter json;
  json.member("device", device == Device::gpu ? "gpu" : "cpu");
  json.member("pixel", std::vector{pixel.x, pixel.y});
  json.objects("paths", paths, [&](const PathTrace& path) {
    json.member("sample", path.sample);
    json.member("radiance", path.radiance());
    json.member("lost_roulette", path.has_lost_roulette());
    json.member("fault", path.fault ? std::optional<std::string>(path.fault->what()) : std::nullopt);
    json.objects("bounces", path.bounces, [&](const BounceTrace& bounce) { add_bounce(json, writer, bounce); });
  });
  return json.finish();
}

}  // namespace

ExitStatus trace_command(const RenderOptions& options, const TraceOptions& trace) {
  const Reporter reporter{options.quiet};
  DeviceChoice device(options.device);
  const OpenedScene opened = inspect_scene(options.scene);
  const RenderSettings& settings = opened.scene.settings;
  Renderer renderer(device.settle(reporter), options.resources);
  renderer.update(opened.scene);

  const uint32_t count = trace.sample ? 1 : min(settings.spp, most_traced_samples);
  const std::vector<PathTrace> paths =
      renderer.trace_pixel(trace.pixel.x, trace.pixel.y, trace.sample.value_or(0), count);
  const std::string which = trace.sample ? fmt::format("sample {}", *trace.sample)
                                         : fmt::format("{} of the {}", count, format_count(settings.spp, "sample"));
  reporter.say(fmt::format("Traced {} of pixel {},{} of {}x{}, on the {}", which, trace.pixel.x, trace.pixel.y,
                           settings.width, settings.height, describe_device(renderer)));

  TraceWriter writer(opened.scene);
  print_result(trace.as_json ? as_json(paths, writer, trace.pixel, renderer.device()) : as_text(paths, writer));
  const auto faulty = std::ranges::find_if(paths, [](const PathTrace& path) { return path.fault.has_value(); });
  if (faulty != paths.end()) throw DeviceError(faulty->fault->what());
  return ExitStatus::done;
}

}  // namespace twinray::cli
