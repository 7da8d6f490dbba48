#include <algorithm>

#include "app/cli/commands.h"
#include "app/session/comparison/devices.h"
#include "app/session/comparison/files.h"
#include "app/session/job/progress_display.h"
#include "app/session/setup/devices.h"
#include "app/session/setup/open_scene.h"

namespace twinray::cli {
namespace {

RenderResult render_whole(const Scene& scene, Renderer& renderer, const RenderOptions& options) {
  Reporter{options.quiet}.say(describe_render(options.scene, scene, renderer));
  const UpdateReport update = renderer.update(scene);
  std::optional<ProgressDisplay> display;
  if (!options.quiet) display.emplace();
  renderer.render([&](const Progress& progress) {
    if (display) display->show(progress);
    return true;
  });
  return result_of(renderer, renderer.image(), update);
}

}  // namespace

ExitStatus compare_command(const RenderOptions& options, DiffOptions diff) {
  check_comparison_files(diff, {});
  DeviceChoice device(Device::gpu);
  const OpenedScene opened = open_scene(options.scene, {options.quiet});
  check_comparison_files(diff, opened.files);
  diff.comparison.display = opened.scene.display;

  // The GPU goes first: it is the quicker, and the more likely to refuse the scene.
  Renderer on_gpu(device.settle({options.quiet}), options.resources);
  Renderer on_cpu(Device::cpu, options.resources);
  RenderResult gpu = render_whole(opened.scene, on_gpu, options);
  RenderResult cpu = render_whole(opened.scene, on_cpu, options);
  DeviceComparison devices{std::move(cpu), std::move(gpu)};
  warn_of_faulty_samples(devices.cpu.progress, &options.scene);

  const StoredImage a{devices.cpu.image};
  const StoredImage b{devices.gpu.image};
  const Comparison comparison = compare_images(a, b, diff.comparison);
  if (!comparison.is_identical()) {
    devices.first_pixel = {comparison.first_x, comparison.first_y};
    devices.divergence = on_gpu.find_divergence(comparison.first_x, comparison.first_y);
  }

  ComparisonSummary summary(comparison, diff);
  std::ranges::move(devices.rows(options.scene), std::back_inserter(summary.rows));
  JsonWriter json;
  summary.add_to(json);
  devices.add_to(json);
  print_result(diff.as_json ? json.finish() : summary.as_text());
  write_comparison_files(diff, scene_name(options.scene), {{{"CPU", a}, {"GPU", b}}}, comparison, summary);
  return summary.status();
}

}  // namespace twinray::cli
