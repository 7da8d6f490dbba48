#include "app/session/renderer/exposure.h"
#include "base/error.h"
#include "render/cpu/stream/stream_traversal.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

void expect_pinned_hashes(Device device) {
  std::ifstream pins(test::source_folder() / "tests/scenes/pinned-hashes.txt");
  std::string hash;
  std::string path;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t spp = 0;
  int count = 0;
  for (; pins >> hash >> width >> height >> spp >> path; ++count) {
    LoadedScene loaded = load_scene(test::source_folder() / path);
    add_studio_if_dark(loaded);
    EXPECT_EQ(image_hash(test::render(test::resized(loaded.scene, width, height, spp), device)), hash)
        << path << ": if the image was meant to change, run scripts/pin-hashes";
  }
  EXPECT_TRUE(pins.eof() && count > 0) << "the list could not be read past line " << count;
}

TWINRAY_ON_EACH_DEVICE(PinnedHashes);

TEST_P(PinnedHashes, AreWhatThisDeviceRenders) { expect_pinned_hashes(GetParam()); }

using OnGpuAtFullOccupancy = test::GpuTest;

// A warp that misbehaves once in thousands of times shows only with this many paths, in rendering and in training.
TEST_F(OnGpuAtFullOccupancy, EveryFeatureHasTheBitsOfTheCpu) {
  std::vector<std::filesystem::path> paths = test::feature_scene_paths();
  paths.emplace_back("assets/selftest/motion.json");
  for (const std::filesystem::path& path : paths) {
    for (const Guiding guiding : {Guiding::off, Guiding::on}) {
      Scene scene = test::resized(test::scene_at(path), 640, 360, 4);
      scene.settings.guiding = guiding;
      EXPECT_EQ(count_differing_pixels(test::render(scene, Device::gpu), test::render(scene, Device::cpu)), 0)
          << path << (guiding == Guiding::on ? ", guided" : "");
    }
  }
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment between renders.
class SimdVariable : public testing::Test {
 protected:
  static void set(std::string_view value) { setenv("TWINRAY_SIMD", std::string(value).c_str(), 1); }
  void TearDown() override { unsetenv("TWINRAY_SIMD"); }
};
// NOLINTEND(concurrency-mt-unsafe)

TEST_F(SimdVariable, GivesThePinnedHashesWithEachValue) {
  std::vector<std::string_view> values{"none"};
  for (const stream::StreamTraversal& traversal : stream::stream_traversals())
    values.push_back(traversal.instruction_set);
  for (const std::string_view value : values) {
    SCOPED_TRACE(value);
    set(value);
    expect_pinned_hashes(Device::cpu);
  }
}

TEST_F(SimdVariable, IsRefusedWithTheValuesThatWork) {
  set("avx1024");
  EXPECT_THAT([] { return Renderer(Device::cpu); },
              testing::ThrowsMessage<DeviceError>(testing::ContainsRegex("TWINRAY_SIMD.*avx1024.*none")));
}

}  // namespace
}  // namespace twinray
