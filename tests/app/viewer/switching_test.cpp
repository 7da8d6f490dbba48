#include <unistd.h>

#include <fstream>

#include "app/viewer/live/live_render.h"
#include "cuda/runtime/memory.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray::viewer {
namespace {

int64_t resident_bytes() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

int64_t free_gpu_bytes() { return static_cast<int64_t>(cuda::DeviceMemory(0).available()); }

using Switching = test::GpuTest;

TEST_F(Switching, AThousandSwitchesLeaveMemoryFlatAndTheBitsRight) {
  const Scene scene = test::resized(test::scene_at("assets/default.json"), 160, 90, 1 << 16);
  Request request{.scene = std::make_shared<const Scene>(scene), .camera = scene.camera, .drops_resolution = false};
  LiveRender live({});
  uint64_t serial = 0;
  const auto switch_times = [&](int count) {
    for (int round = 0; round < count; ++round) {
      request.device = request.device == Device::cpu ? Device::gpu : Device::cpu;
      live.accept(request, ++serial);
      while (!live.step()) {
      }
    }
  };

  switch_times(50);
  const int64_t host_before = resident_bytes();
  const int64_t gpu_before = free_gpu_bytes();
  switch_times(1000);
  const int64_t host_growth = resident_bytes() - host_before;
  const int64_t gpu_growth = gpu_before - free_gpu_bytes();
  std::cout << "Growth over 1,000 switches: " << host_growth << " bytes on the host, " << gpu_growth << " on the GPU\n";

  // Losing one frame for each visit to a device would come to 86 MB.
  EXPECT_LT(host_growth, 16 << 20);
  EXPECT_LT(gpu_growth, 16 << 20);

  switch_times(1);
  while (is_finite(live.seconds_until_work())) live.step();
  EXPECT_EQ(count_differing_pixels(live.result().value().image, test::render(scene, Device::gpu)), 0);
}

}  // namespace
}  // namespace twinray::viewer
