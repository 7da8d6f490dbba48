// Times the BVH builder on the CPU and on the GPU, for each scene's largest BVH, and prints a Markdown table. The
// times run from boxes in host memory to a BVH in host memory, except the last, which leaves out both copies. It fails
// if the two BVHs differ.
//
// Usage: trees_bench SCENE...

#include <fmt/format.h>

#include <mutex>

#include "base/stopwatch.h"
#include "benchmark.h"
#include "cuda/bvh_builder.h"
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

using Times = std::array<double, 9>;

/// Prints the first, the median and the range of the times.
void print_milliseconds(Times seconds) {
  fmt::print(" {:.1f} |", 1000 * seconds.front());
  std::ranges::sort(seconds);
  fmt::print(" {:.1f} ({:.1f}-{:.1f}) |", 1000 * seconds[seconds.size() / 2], 1000 * seconds.front(),
             1000 * seconds.back());
}

/// Times build(repeat), and returns the last BVH.
WideBvh time_builds(auto build) {
  WideBvh bvh;
  Times seconds{};
  for (size_t repeat = 0; repeat < seconds.size(); ++repeat) {
    const Stopwatch stopwatch;
    WideBvh built = build(repeat);
    seconds[repeat] = stopwatch.seconds();
    bvh = std::move(built);
  }
  print_milliseconds(seconds);
  return bvh;
}

void compare_builders(const std::filesystem::path& file) {
  const std::vector<Bounds> boxes = boxes_of_largest_bvh(load_scene(file).scene);
  fmt::print("| {} | {} |", file.parent_path().filename().string(), boxes.size());
  const WideBvh on_host = time_builds([&](size_t /*repeat*/) { return build_bvh(boxes); });

  cuda::DeviceMemory memory(0);
  const cuda::Stream stream = cuda::make_stream();
  cuda::GpuBvhBuilder builder(memory, stream);
  Times on_card{};
  const WideBvh on_gpu = time_builds([&](size_t repeat) {
    WideBvh bvh = builder.build(boxes, bvh::extent_of(boxes), {});
    on_card[repeat] = builder.seconds_on_card();
    return bvh;
  });
  print_milliseconds(on_card);
  fmt::print("\n");
  if (!test::are_identical(on_host, on_gpu)) throw std::runtime_error("the trees differ");
}

}  // namespace
}  // namespace twinray

int main(int count, char** arguments) {
  return twinray::run_benchmark(count, arguments, [](std::span<char*> words) {
    fmt::print(
        "| Scene | Triangles | Host, first, ms | Host, ms | GPU, first, ms | GPU, ms | On the card, first, ms "
        "| On the card, ms |\n|---|---|---|---|---|---|---|---|\n");
    for (const char* file : words) twinray::compare_builders(file);
  });
}
