// Times the BVH builder on the CPU and on the GPU, for each scene's largest BVH, and prints a Markdown table. Both
// times run from boxes in host memory to a BVH in host memory. It fails if the two BVHs differ.
//
// Usage: trees_bench SCENE...

#include <fmt/format.h>

#include <mutex>

#include "base/stopwatch.h"
#include "benchmark.h"
#include "cuda/gpu_backend.h"
#include "render/bvh/boxes.h"
#include "render/flatten/flattener.h"

namespace twinray {
namespace {

std::vector<Bounds> boxes_of_largest_bvh(const Scene& scene) {
  std::vector<Bounds> largest;
  std::mutex mutex;
  Flattener().update(scene, [&](std::span<const Bounds> boxes, const SahCosts& costs) {
    if (const std::scoped_lock lock(mutex); boxes.size() > largest.size()) largest.assign(boxes.begin(), boxes.end());
    return build_bvh(boxes, costs);
  });
  return largest;
}

/// Prints the first, the median and the range of the times.
WideBvh time_builds(auto build) {
  WideBvh bvh;
  std::array<double, 9> milliseconds{};
  for (double& taken : milliseconds) {
    const Stopwatch stopwatch;
    WideBvh built = build();
    taken = 1000 * stopwatch.seconds();
    bvh = std::move(built);
  }
  fmt::print(" {:.1f} |", milliseconds.front());
  std::ranges::sort(milliseconds);
  fmt::print(" {:.1f} ({:.1f}-{:.1f}) |", milliseconds[4], milliseconds.front(), milliseconds.back());
  return bvh;
}

void compare_builders(const std::filesystem::path& file, Backend& gpu) {
  const std::vector<Bounds> boxes = boxes_of_largest_bvh(load_scene(file).scene);
  fmt::print("| {} | {} |", file.parent_path().filename().string(), boxes.size());
  const WideBvh on_host = time_builds([&] { return build_bvh(boxes); });
  const WideBvh on_gpu = time_builds([&] { return gpu.build_bvh(boxes, {}); });
  fmt::print("\n");
  if (!test::are_identical(on_host, on_gpu)) throw std::runtime_error("the trees differ");
}

}  // namespace
}  // namespace twinray

int main(int count, char** arguments) {
  return twinray::run_benchmark(count, arguments, [](std::span<char*> words) {
    const auto gpu = twinray::cuda::make_gpu_backend({});
    fmt::print(
        "| Scene | Triangles | Host, first, ms | Host, ms | GPU, first, ms | GPU, ms |\n|---|---|---|---|---|---|\n");
    for (const char* file : words) twinray::compare_builders(file, *gpu);
  });
}
