#include "app/session/renderer/exposure.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

TWINRAY_ON_EACH_DEVICE(PinnedHashes);

TEST_P(PinnedHashes, AreWhatThisDeviceRenders) {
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
    EXPECT_EQ(image_hash(test::render(test::resized(loaded.scene, width, height, spp), GetParam())), hash)
        << path << ": if the image was meant to change, run scripts/pin-hashes";
  }
  EXPECT_TRUE(pins.eof() && count > 0) << "the list could not be read past line " << count;
}

}  // namespace
}  // namespace twinray
