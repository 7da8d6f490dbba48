// Casts the same incoherent rays through our CPU traversal and through Embree, on one thread, and prints a Markdown
// table. The rays are those that the scene's own paths follow after their first bounce, in a random order. Embree has
// its default settings, which are not watertight. Neither side tests cut-outs.
//
// Usage: rays_bench SCENE...

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/stopwatch.h"
#include "benchmark.h"
#include "render/cpu/stream/ray_batch.h"
#include "render/debug/checked_tracer.h"
#include "render/device/path_record.h"
#include "render/kernel/embree.h"

namespace twinray {
namespace {

constexpr int repeats = 7;
constexpr uint32_t batch_size = 1024;

std::vector<kernel::Ray> scattered_rays(const kernel::SceneView& scene) {
  std::vector<kernel::Ray> rays;
  for (const kernel::PathRecord& path : record_on_cpu(scene, {0, scene.camera.pixel_count(), 0, 2})) {
    for (size_t bounce = 1; bounce < path.steps.size(); ++bounce) rays.push_back(path.steps[bounce].path.ray());
  }
  std::ranges::shuffle(rays, std::mt19937(static_cast<uint32_t>(rays.size())));
  return rays;
}

/// The measurements of one ray tracer.
struct Measurements {
  std::vector<double> speeds;  ///< In millions of rays a second.
  std::vector<float> distances;

  /// `cast(rays, distances)` is given the rays in batches.
  void run(std::span<const kernel::Ray> rays, auto cast) {
    distances.resize(rays.size());
    const Stopwatch stopwatch;
    for (size_t first = 0; first < rays.size(); first += batch_size)
      cast(rays.subspan(first, min<size_t>(batch_size, rays.size() - first)), &distances[first]);
    speeds.push_back(static_cast<double>(rays.size()) / stopwatch.seconds() / 1e6);
    std::ranges::sort(speeds);
  }

  double median() const { return speeds[speeds.size() / 2]; }
  std::string summary() const { return fmt::format("{:.2f} ({:.2f}-{:.2f})", median(), speeds.front(), speeds.back()); }
};

void measure(const std::filesystem::path& file) {
  const Scene scene = test::resized(load_scene(file).scene, 480, 270, 2);
  const test::RayCaster target(scene);
  const test::Embree embree(scene);
  const std::vector<kernel::Ray> rays = scattered_rays(target.view());

  std::vector<const stream::StreamTraversal*> traversals;
  for (const stream::StreamTraversal& traversal : stream::stream_traversals()) traversals.push_back(&traversal);
  traversals.push_back(nullptr);

  std::vector<Measurements> ours(traversals.size());
  Measurements theirs;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (size_t which = 0; which < traversals.size(); ++which) {
      RayBatch batch(traversals[which]);
      ours[which].run(rays, [&](std::span<const kernel::Ray> some, float* distances) {
        batch.reset(some.size());
        for (const kernel::Ray& ray : some) batch.add(ray, kernel::Query::closest_hit);
        batch.cast(target.view(), kernel::HitFilterKind::accept_all);
        for (uint32_t index = 0; index < some.size(); ++index) distances[index] = batch.hit(index).t;
      });
    }
    theirs.run(rays, [&](std::span<const kernel::Ray> some, float* distances) {
      std::ranges::transform(some, distances, [&](const kernel::Ray& ray) { return embree.hit_id(ray).t; });
    });
  }

  for (size_t which = 0; which < traversals.size(); ++which) {
    if (ours[which].distances != ours.back().distances) throw Error("two of our traversals found different hits");
    size_t disagreements = 0;
    for (size_t index = 0; index < rays.size(); ++index) {
      if (abs(ours[which].distances[index] - theirs.distances[index]) > 1e-3f) ++disagreements;
    }
    fmt::print("| {} | {} | {} | {} | {} | {:.2f} | {} |\n", file.parent_path().filename().string(), rays.size(),
               traversals[which] != nullptr ? traversals[which]->instruction_set : "none", ours[which].summary(),
               theirs.summary(), ours[which].median() / theirs.median(), disagreements);
  }
}

}  // namespace
}  // namespace twinray

int main(int count, char** arguments) {
  return twinray::run_benchmark(count, arguments, [](std::span<char*> words) {
    fmt::print(
        "| Scene | Rays | Streams | Twinray, M rays/s | Embree, M rays/s | Ratio | Over 1 mm apart "
        "|\n|---|---|---|---|---|---|---|\n");
    for (const char* file : words) twinray::measure(file);
  });
}
