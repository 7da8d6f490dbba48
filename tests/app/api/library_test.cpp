// The public C++ API. tests/app/python covers the same functions in more depth, through the bindings.

#include <gmock/gmock.h>
#include <twinray/twinray.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "support/gpu_skipping.h"

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;
using twinray::Checkpoint;
using twinray::Device;
using twinray::Image;
using twinray::InputError;
using twinray::Pass;
using twinray::Renderer;

class Library : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    try {
      renderer.switch_device(GetParam());
    } catch (const twinray::DeviceError& error) {
      TWINRAY_SKIP_FOR_GPU(error.what());
    }
    create_directories(folder);
    scene.edit(R"({
      "camera": {"position": [0, 0, 4], "look_at": [0, 0, 0]},
      "render": {"width": 25, "height": 17, "spp": 12},
      "environment": {"color": 1},
      "nodes": [{"name": "ball", "shape": {}}, {"shape": {"type": "quad", "size": 8}, "translate": [0, -1, 0]}]})");
  }

  void TearDown() override { remove_all(folder); }

  Renderer whole_on_cpu() const {
    Renderer whole(Device::cpu);
    whole.update(scene);
    whole.render();
    return whole;
  }

  twinray::Scene scene;
  Renderer renderer{Device::cpu};
  fs::path folder = fs::temp_directory_path() / ("twinray-library-" + std::to_string(getpid()));
};

INSTANTIATE_TEST_SUITE_P(, Library, testing::Values(Device::cpu, Device::gpu),
                         [](const auto& test) { return test.param == Device::gpu ? "gpu" : "cpu"; });

TEST(Passes, HaveTheirNames) {
  const std::map<std::string_view, Pass> passes{{"color", Pass::color},
                                                {"denoised", Pass::denoised},
                                                {"alpha", Pass::alpha},
                                                {"albedo", Pass::albedo},
                                                {"normal", Pass::normal},
                                                {"depth", Pass::depth},
                                                {"position", Pass::position},
                                                {"uv", Pass::uv},
                                                {"object_id", Pass::object_id},
                                                {"variance", Pass::variance},
                                                {"material_id", Pass::material_id},
                                                {"samples", Pass::samples}};
  for (const auto& [name, pass] : passes) EXPECT_EQ(twinray::pass_named(name), pass) << name;
  EXPECT_THAT([] { twinray::pass_named("z"); }, ThrowsMessage<InputError>(HasSubstr("depth")));
}

TEST_P(Library, ACropHasTheWholeImagesPixels) {
  renderer.update(scene, {.crop = twinray::Crop{7, 3, 11, 9}});
  ASSERT_TRUE(renderer.render());
  const Image crop = renderer.read();
  const Image whole = whole_on_cpu().read();
  ASSERT_EQ(crop.size(), 11 * 9 * 3);
  for (size_t row = 0; row < 9; ++row) {
    EXPECT_TRUE(
        std::ranges::equal(crop.floats().subspan(row * 33, 33), whole.floats().subspan(((row + 3) * 25 + 7) * 3, 33)));
  }
}

TEST_P(Library, PartsMergeToTheWhole) {
  renderer.update(scene, {.samples = twinray::SampleRange{0, 5}});
  ASSERT_TRUE(renderer.render({.checkpoint = folder / "a.exr"}));
  renderer.update(scene, {.samples = twinray::SampleRange{5, 12}});
  renderer.render();
  EXPECT_THAT([&] { renderer.save_checkpoint(folder / "a.exr"); }, ThrowsMessage<InputError>(HasSubstr("would lose")));
  renderer.save_checkpoint(folder / "b.exr");

  EXPECT_EQ(Checkpoint::load(folder / "a.exr").first_missing(), (twinray::SampleRange{5, 12}));
  const Checkpoint merged = Checkpoint::merge({folder / "b.exr", folder / "a.exr"});
  EXPECT_EQ(merged.image_hash(), whole_on_cpu().image_hash());
  EXPECT_TRUE(twinray::compare(merged.read(Pass::denoised), whole_on_cpu().read(Pass::denoised)).identical);

  scene.set_visible("ball", false);
  renderer.update(scene);
  EXPECT_THAT([&] { renderer.load_checkpoint(folder / "a.exr"); }, ThrowsMessage<InputError>(HasSubstr("scene_hash")));
}

TEST_P(Library, TheSamplesMoveBetweenDevices) {
  renderer.update(scene);
  renderer.render();
  renderer.switch_device(GetParam() == Device::gpu ? "cpu,gpu" : "cpu,cpu");
  EXPECT_EQ(renderer.progress().spp, 12);
  scene.edit(R"({"render": {"spp": 30}})");
  renderer.update(scene);
  renderer.render();
  renderer.switch_device(Device::cpu);
  EXPECT_EQ(renderer.image_hash(), whole_on_cpu().image_hash());
  EXPECT_EQ(renderer.progress().rays, whole_on_cpu().progress().rays);
}

TEST_P(Library, AnotherThreadReadsWhileItRenders) {
  scene.edit(R"({"render": {"spp": 2000000000}})");
  renderer.update(scene);
  std::atomic<bool> goes_on = true;
  auto rendering =
      std::async(std::launch::async, [&] { return renderer.render([&](double) { return goes_on.load(); }); });
  for (uint64_t seen = 0, steps = 0; steps < 3;) {
    const twinray::Progress progress = renderer.progress();
    if (progress.spp == 0 || std::exchange(seen, progress.samples) == progress.samples) continue;
    const Image image = renderer.read();
    EXPECT_EQ(image.floats()[0], 1) << "the corner sees the environment";
    ++steps;
  }
  goes_on = false;
  EXPECT_FALSE(rendering.get());
}

TEST_P(Library, PicksAndTracesAPixel) {
  renderer.update(scene);
  EXPECT_FALSE(renderer.pick(0, 0));
  EXPECT_EQ(renderer.pick(12, 8).value().node, "ball");
  EXPECT_FLOAT_EQ(renderer.pick(12, 8).value().distance, 3);

  double sum = 0;
  for (const twinray::PathTrace& path : renderer.trace(12, 8)) {
    EXPECT_EQ(path.bounces.at(0).surface.value().node, "ball");
    sum += path.radiance[0];
  }
  const Image whole = whole_on_cpu().read();
  EXPECT_NEAR(sum / 12, whole.floats()[size_t{8 * 25 + 12} * 3], 1e-6);
  EXPECT_FALSE(renderer.find_divergence(12, 8));
}

TEST_P(Library, ComparesFilesImagesAndPictures) {
  renderer.update(scene);
  renderer.render();
  renderer.save(folder / "a.png");
  EXPECT_TRUE(twinray::compare(folder / "a.png", renderer.picture()).identical);

  const Image changed = renderer.read();
  changed.floats()[3] += 0.5f;
  const twinray::Comparison result = twinray::compare(renderer.read(), changed, {.max_abs = 0.5});
  EXPECT_TRUE(result.within_tolerance);
  EXPECT_EQ(result.max_abs, 0.5);
  EXPECT_EQ(result.max_at, (std::array<uint32_t, 2>{1, 0}));
  EXPECT_THROW(twinray::compare(changed, renderer.read(Pass::object_id)), InputError);
  EXPECT_THROW(twinray::compare(changed, Image{.width = 25, .height = 17, .channels = 3}), InputError);
  EXPECT_THROW(renderer.read(static_cast<Pass>(200)), InputError);
}

}  // namespace
