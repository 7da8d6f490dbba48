// Measures the viewer, in its real window: new frames a second while orbiting, and the time from an edit until its
// first frame is on the screen. It then checks the image against a headless render.

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>

#include "app/flags/render_flags.h"
#include "app/session/setup/console.h"
#include "app/session/setup/devices.h"
#include "app/viewer/edit/navigation.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/edit/scene_queries.h"
#include "app/viewer/ui/application.h"
#include "base/image/identity.h"
#include "scene/query/placement.h"

namespace twinray::viewer {
namespace {

constexpr double seconds_of_orbit = 5;
constexpr std::chrono::milliseconds between_mouse_reports{8};
constexpr size_t edits_of_a_kind = 30;

void print_times(std::string_view what, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const auto at = [&](size_t percent) { return 1000 * seconds[(seconds.size() - 1) * percent / 100]; };
  print_result(
      fmt::format("{:<48} median {:6.1f} ms, 90% {:6.1f} ms, worst {:6.1f} ms\n", what, at(50), at(90), at(100)));
}

uint32_t triangles_of(const PlacedShape& shape) { return shape.mesh != nullptr ? (*shape.mesh)->triangle_count() : 0; }

class Benchmark {
 public:
  explicit Benchmark(const Options& options) : application_(options), workspace_(application_.workspace()) {
    show_while([&] { return !rendering().frame() || frame().divisor > 1; });
    const RenderSettings& settings = workspace_.document.scene().settings;
    print_result(
        fmt::format("{}, {}x{}, {} bounces, on {}, with frames {}; OpenGL is {}\n", workspace_.file.name(),
                    settings.width, settings.height, settings.max_bounces, frame().primary.device_name,
                    std::holds_alternative<DevicePixels>(frame().primary.pixels) ? "through interop" : "from the host",
                    reinterpret_cast<const char*>(glGetString(GL_RENDERER))));
  }

  /// Orbits back and forth, moving the view as often as a mouse reports. A frame counts if it shows a new view and
  /// every pixel has a sample.
  void orbit_for_a_while() {
    const Camera start = workspace_.movable_camera();
    const Stopwatch clock;
    std::vector<double> errors;
    {
      const std::jthread mouse([&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(between_mouse_reports)) {
          const Camera view = orbit(start, {12 * std::sin(2 * clock.seconds()), 0});
          workspace_.inbox.post([this, view] { workspace_.viewpoint.move_to(view); });
        }
      });
      uint64_t serial = frame().serial;
      for (Stopwatch since_frame; clock.seconds() < seconds_of_orbit;) {
        application_.step();
        if (frame().primary.progress.complete_spp == 0 || std::exchange(serial, frame().serial) == frame().serial)
          continue;
        glFinish();
        errors.push_back(std::exchange(since_frame, {}).seconds());
      }
    }
    print_result(fmt::format("Orbiting: {:.1f} new frames a second, at 1/{} of the resolution\n",
                             static_cast<double>(errors.size()) / clock.seconds(), frame().divisor));
    if (!errors.empty()) print_times("Between those frames", errors);
    workspace_.inbox.run_tasks();
    workspace_.viewpoint.choose({});
  }

  /// Times edits to shapes from all over the scene's list, and to the shape with the most triangles.
  void edit_shapes() {
    const Snapshot scene = workspace_.document.snapshot();
    const std::vector<PlacedShape> shapes = place(*scene).shapes;
    if (shapes.empty()) return;
    std::vector<double> recolorings, first_moves, later_moves;
    for (size_t round = 0; round < edits_of_a_kind; ++round) {
      workspace_.document.select(path_to_shape(*scene, round * shapes.size() / edits_of_a_kind));
      recolorings.push_back(time_recoloring({0.2f + 0.01f * static_cast<float>(round), 0.5f, 0.4f}));
      first_moves.push_back(time_move());
      later_moves.push_back(time_move());
    }
    print_times("Material edit to its first frame", recolorings);
    print_times("A shape's first move to its first frame", first_moves);
    print_times("Its next move", later_moves);

    const auto largest = std::ranges::max_element(shapes, {}, triangles_of);
    workspace_.document.select(path_to_shape(*scene, largest - shapes.begin()));
    print_times(fmt::format("First move of the largest, of {} triangles", triangles_of(*largest)), {time_move()});
    std::vector<double> largest_moves(edits_of_a_kind);
    std::ranges::generate(largest_moves, [&] { return time_move(); });
    print_times("Its next moves", largest_moves);
  }

  bool matches_headless_render() {
    workspace_.edit("Finish", [](Scene& scene, NodePath& /*selection*/) { scene.settings.spp = 4; });
    show_while([&] { return !rendering().is_up_to_date() || !frame().is_final; });
    std::shared_ptr<const RenderResult> shown;
    workspace_.rendering.thread().capture([&](auto result, const Snapshot& /*scene*/) { shown = std::move(result); });
    show_while([&] { return !shown; });

    Renderer headless(Device::cpu);
    headless.update(workspace_.document.scene());
    headless.render();
    const uint64_t differing = count_differing_pixels(shown->image, headless.image());
    print_result(fmt::format("After the edits, {} pixels differ from a headless render on the CPU\n", differing));
    return differing == 0;
  }

 private:
  const RenderController& rendering() const { return workspace_.rendering; }
  const Frame& frame() const { return rendering().frame().value(); }

  void show_while(const std::function<bool()>& condition) {
    for (workspace_.send(); condition(); application_.step()) {
      if (rendering().has_failed()) throw DeviceError("the benchmark cannot go on");
    }
    glFinish();
  }

  double time_recoloring(Rgb color) {
    return time_edit([&](Scene& scene, const NodePath& path) {
      if (!material_at(scene, path)) give_own_material(scene, path);
      Material material = scene.material(*material_at(scene, path));
      material.bsdf_params = Diffuse{color};
      scene.set_material(*material_at(scene, path), material);
    });
  }

  double time_move() {
    return time_edit([&](Scene& scene, const NodePath& path) {
      Node node = scene.node(path.back());
      node.transform = translated_transform(scene, path, {0, pivot_distance(workspace_.movable_camera()) / 1000, 0});
      scene.set_node(path.back(), node);
    });
  }

  /// Returns the seconds from an edit to its first frame. The edit interrupts a render that is under way.
  double time_edit(const Document::Change& change) {
    show_while([&] {
      return !rendering().is_up_to_date() || (frame().primary.progress.complete_spp < 2 && !frame().is_final);
    });
    const Stopwatch clock;
    workspace_.edit("Edit", change);
    show_while([&] { return !rendering().is_up_to_date() || frame().primary.progress.complete_spp == 0; });
    return clock.seconds();
  }

  Application application_;
  Workspace& workspace_;
};

ExitStatus run(int argc, const char* const* argv) {
  ArgumentParser parser("viewer_bench", "Measures the viewer's frame rate and its answer to edits.");
  Command command = parser.command();
  Options options{.drops_resolution = false, .window_size = ImageSize{1920, 1080}};
  add_loading_flags(command, options);
  command.add_switch("--drop-resolution", options.drops_resolution, "As the viewer does by default");
  command.add_switch("!--no-interop", options.uses_interop, "Copy the GPU's frames through the host");
  add_device_flags(command, options);
  add_settings_flags(command, options.scene);
  if (const std::optional<std::string> help = parser.parse(argc, argv)) {
    print_result(*help);
    return ExitStatus::done;
  }
  options.quiet = true;

  const ThreadLimit thread_limit(options.resources);
  Benchmark benchmark(options);
  benchmark.orbit_for_a_while();
  benchmark.edit_shapes();
  return benchmark.matches_headless_render() ? ExitStatus::done : ExitStatus::different;
}

}  // namespace
}  // namespace twinray::viewer

int main(int argc, char** argv) {
  return twinray::run_program([&] { return twinray::viewer::run(argc, argv); });
}
