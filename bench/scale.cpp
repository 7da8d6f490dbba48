// Measures large generated scenes, and prints Markdown tables: the time from moving one of 100,000 instances to the
// next frame, and the time and memory that meshes of millions of distinct triangles take.
//
// Usage: scale_bench cpu|gpu [MILLIONS...]

#include <fmt/format.h>

#include <algorithm>

#include "app/session/renderer/renderer.h"
#include "base/image/identity.h"
#include "base/stopwatch.h"
#include "benchmark.h"
#include "support/scenes.h"

namespace twinray {
namespace {

Scene empty_scene() {
  return test::scene_from(R"({"camera": {"position": [0, 0.5, 3], "look_at": [0, 0, 0]}, "environment": {"color": 1},
                              "render": {"width": 1920, "height": 1080, "spp": 1, "max_bounces": 7}})");
}

void print_times(std::string_view what, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  fmt::print("| {} | {:.1f} | {:.1f} |\n", what, 1000 * seconds[seconds.size() / 2], 1000 * seconds.back());
}

/// Times moving single instances among many. Returns whether the last frame is identical to a fresh renderer's.
bool move_instances(Device device) {
  Scene scene = empty_scene();
  if (device == Device::cpu) scene = test::resized(scene, 192, 108, 1);
  test::Random random;
  const auto anywhere = [&] {
    return Pose{random.in_cube() * Vec3(2, 0.05f, 2), random.in_cube() * 180.0f, Vec3(0.005f)};
  };
  const NodeId prototype = scene.add_prototype({.shape = test::share(test::globe(16, 32))});
  std::vector<NodeId> instances(100'000);
  std::ranges::generate(instances, [&] { return scene.add_node({.transform = anywhere(), .instance = prototype}); });

  Renderer renderer(device);
  renderer.update(scene);
  renderer.render();
  std::vector<double> updates(30);
  std::vector<double> frames(updates.size());
  for (size_t move = 0; move < updates.size(); ++move) {
    const Stopwatch stopwatch;
    scene.set_node(instances[random.bits() % instances.size()], {.transform = anywhere(), .instance = prototype});
    renderer.update(scene);
    updates[move] = stopwatch.seconds();
    renderer.render();
    frames[move] = stopwatch.seconds();
  }
  fmt::print("| From moving one of 100,000 instances, on {} | Median, ms | Worst, ms |\n|---|---|---|\n",
             renderer.device_name());
  print_times("To the end of the upload", updates);
  print_times(fmt::format("To one sample of {}x{} pixels", scene.settings.width, scene.settings.height), frames);

  Renderer fresh(Device::cpu);
  fresh.update(scene);
  fresh.render();
  return count_differing_pixels(renderer.image(), fresh.image()) == 0;
}

double mean_of(const Image& image) {
  double total = 0;
  for (const Rgb pixel : image.pixels()) total += mean(pixel);
  return total / static_cast<double>(image.pixels().size());
}

/// Throws unless the image of the mesh takes as much of the white background's light as that of an exact sphere does.
void check_against_sphere(const Image& image, Device device) {
  Scene scene = empty_scene();
  scene.add_node({.shape = Sphere{}});
  Renderer renderer(device);
  renderer.update(scene);
  renderer.render();
  if (!(abs((1 - mean_of(image)) / (1 - mean_of(renderer.image())) - 1) < 0.01))
    throw std::runtime_error("the mesh's image is not that of a sphere");
}

/// Builds and renders a smooth-shaded sphere of this many million triangles, and prints a row of the table.
void render_mesh(Device device, double millions) {
  const auto rings = static_cast<uint32_t>(sqrt(millions * 1e6 / 4)) + 1;
  const SharedMesh mesh = test::share(test::globe(rings, 2 * rings));
  Scene scene = empty_scene();
  scene.add_node({.shape = mesh});
  Renderer renderer(device);
  const UpdateReport report = renderer.update(scene);
  renderer.render();
  check_against_sphere(renderer.image(), device);
  const double triangles = mesh->triangle_count();
  fmt::print("| {} | {:.2f} | {:.0f} | {:.2f} | {:.3f} | {:.0f} |\n", mesh->triangle_count(), report.build_seconds,
             1e9 * report.build_seconds / triangles, report.upload_seconds, renderer.progress().seconds,
             static_cast<double>(renderer.peak_gpu_memory()) / triangles);
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.empty() || (arguments[0] != "cpu" && arguments[0] != "gpu"))
    throw std::invalid_argument("usage: scale_bench cpu|gpu [MILLIONS...]");
  const Device device = arguments[0] == "gpu" ? Device::gpu : Device::cpu;
  if (!move_instances(device)) throw std::runtime_error("after the moves, the image is not that of a fresh scene");

  fmt::print(
      "\n| Triangles | Build, s | ns a triangle | Upload, s | One sample, s | Peak GPU bytes a triangle "
      "|\n|---|---|---|---|---|---|\n");
  for (const std::string& millions : std::span(arguments).subspan(1)) render_mesh(device, std::stod(millions));
}

}  // namespace
}  // namespace twinray

int main(int count, char** arguments) {
  return twinray::run_benchmark(count, arguments,
                                [](std::span<char*> words) { twinray::run({words.begin(), words.end()}); });
}
