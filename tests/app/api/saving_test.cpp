#include "scene/io/save.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

TEST(Saving, EveryFeatureRendersTheSameBitsAfterwards) {
  const test::TemporaryFolder folder;
  int count = 0;
  for (const auto& file : test::feature_scene_paths()) {
    const Scene scene = test::resized(test::scene_at(file), 24, 14, 2);
    save_scene(scene, folder.path() / "saved.json");
    const Scene saved = load_scene(folder.path() / "saved.json").scene;
    EXPECT_EQ(image_hash(test::render(saved, Device::cpu)), image_hash(test::render(scene, Device::cpu))) << file;
    ++count;
  }
  EXPECT_GT(count, 10);
}

}  // namespace
}  // namespace twinray
