#include "base/error.h"
#include "cuda/gpu_backend.h"
#include "render/cpu/cpu_backend.h"
#include "render/flatten/flattener.h"
#include "scene/checks.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

using testing::HasSubstr;

Scene busy_scene(uint32_t spp) {
  return test::resized(test::scene_at("tests/scenes/shapes-and-lights.json"), 64, 48, spp);
}

TWINRAY_ON_EACH_DEVICE(WorkTiles);

std::unique_ptr<Backend> make_backend(Device device) {
  return device == Device::gpu ? cuda::make_gpu_backend({}) : make_cpu_backend();
}

TEST_P(WorkTiles, OfAnySizeAndOrderFillTheSameFilm) {
  Flattener flattener;
  flattener.update(busy_scene(1));
  const auto trace = [&](Device device, const std::vector<WorkTile>& tiles) {
    const std::unique_ptr<Backend> backend = make_backend(device);
    backend->upload(flattener.flat());
    kernel::TraceStats stats;
    for (const WorkTile& tile : tiles) stats += backend->trace(tile);
    return std::pair{backend->film(), stats};
  };
  const auto expected = trace(Device::cpu, {{0, 3072, 0, 20}});
  EXPECT_TRUE(trace(GetParam(), {{1000, 2072, 3, 17}, {0, 1000, 1, 19}, {1000, 2072, 1, 2}, {0, 3072, 0, 1}}) ==
              expected);
}

TEST_P(WorkTiles, StillCountAfterBillionsOfSamples) {
  Flattener flattener;
  flattener.update(test::scene_from(R"({"render": {"width": 3, "height": 1}, "environment": {"color": 3}})"));
  const std::unique_ptr<Backend> backend = make_backend(GetParam());
  backend->upload(flattener.flat());

  // Samples of 1, up to just short of the most that a pixel may have; then the last ones, of 3.
  constexpr uint32_t last = 1024;
  constexpr uint32_t before = limits::samples_per_pixel - last;
  Film film(flattener.flat().constants.film);
  std::ranges::fill(film.counts, before);
  std::ranges::fill(film.sums, kernel::FixedSum::of(before));
  backend->set_film(film);
  for (uint32_t sample = before; sample < before + last; sample += 64) backend->trace({0, 3, sample, 64});

  EXPECT_THAT(backend->film().counts, testing::Each(limits::samples_per_pixel));
  EXPECT_THAT(backend->film().image(false).pixels(), testing::Each(Rgb(1 + 0x1p-20f)));
}

TEST_P(WorkTiles, CanStopAndGoOn) {
  Renderer renderer(GetParam());
  renderer.update(busy_scene(GetParam() == Device::gpu ? 2000 : 8));
  renderer.render([](const Progress& /*progress*/) { return false; });
  EXPECT_GT(renderer.progress().samples, 0);
  EXPECT_FALSE(renderer.progress().is_complete());
  renderer.render();
  EXPECT_EQ(renderer.progress().samples, renderer.progress().total_samples);
  EXPECT_EQ(image_hash(renderer.image()), image_hash(render(busy_scene(renderer.progress().complete_spp))));
}

TEST_P(WorkTiles, ResumeAfterASceneWasRefused) {
  Renderer renderer(GetParam());
  Scene scene = busy_scene(2);
  renderer.update(scene);
  scene.camera.fov = 180;
  EXPECT_THAT(test::error_from([&] { renderer.update(scene); }), HasSubstr("fov"));
  renderer.render();
  EXPECT_EQ(image_hash(renderer.image()), image_hash(render(busy_scene(2))));
}

using OnGpu = test::GpuTest;

TEST_F(OnGpu, SwitchingDevicesKeepsSamplesAndBits) {
  Renderer renderer(Device::cpu);
  renderer.update(busy_scene(4000));
  int switches = 0;
  for (; !renderer.progress().is_complete(); ++switches) {
    renderer.advance(0);
    const uint64_t samples = renderer.progress().samples;
    renderer.switch_device(renderer.device() == Device::cpu ? Device::gpu : Device::cpu);
    ASSERT_EQ(renderer.progress().samples, samples);
  }
  EXPECT_GE(switches, 4);
  EXPECT_EQ(image_hash(renderer.image()), image_hash(test::render(busy_scene(4000), Device::gpu)));
}

TEST_F(OnGpu, MemoryCapCostsPathsInFlightAndNoBits) {
  const Image expected = test::render(busy_scene(64), Device::cpu);
  for (const uint64_t cap : {2U << 20, 5U << 20, 64U << 20}) {
    Renderer renderer(Device::gpu, {.gpu_memory = cap});
    renderer.update(busy_scene(64));
    renderer.render();
    EXPECT_LE(renderer.peak_gpu_memory(), cap);
    EXPECT_EQ(image_hash(renderer.image()), image_hash(expected));
  }
}

TEST_F(OnGpu, SceneOverTheCapIsRefusedWithBothSizesAndTheCpuGoesOn) {
  Renderer renderer(Device::cpu, {.gpu_memory = 100000});
  renderer.update(busy_scene(2));
  EXPECT_THAT([&] { renderer.switch_device(Device::gpu); },
              testing::ThrowsMessage<DeviceError>(testing::ContainsRegex("need [0-9]+ bytes.* only 100000 bytes")));
  renderer.render();
  EXPECT_EQ(image_hash(renderer.image()), image_hash(test::render(busy_scene(2), Device::cpu)));
}

}  // namespace
}  // namespace twinray
