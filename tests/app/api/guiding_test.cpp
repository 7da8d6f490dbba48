#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

TWINRAY_ON_EACH_DEVICE(PathGuiding);

Scene guided_room(uint32_t width, uint32_t height, uint32_t spp, Guiding guiding = Guiding::on) {
  Scene scene = test::resized(test::scene_at("tests/scenes/features/guided-room.json"), width, height, spp);
  scene.settings.guiding = guiding;
  return scene;
}

/// The mean brightness of each quarter of an image, and its variance, both estimated from several seeds.
struct QuarterMeans {
  static constexpr uint32_t seeds = 12;

  QuarterMeans(Scene scene, Device device) {
    glm::dvec4 squares(0);
    for (scene.settings.seed = 0; scene.settings.seed < seeds; ++scene.settings.seed) {
      const Image image = test::render(scene, device);
      const uint32_t width = image.width() / 2;
      const uint32_t height = image.height() / 2;
      for (int quarter = 0; quarter < 4; ++quarter) {
        const uint32_t left = quarter % 2 * width;
        const uint32_t top = quarter / 2 * height;
        const double value = test::mean_of(image, left, top, left + width, top + height).y;
        mean[quarter] += value / seeds;
        squares[quarter] += square(value) / seeds;
      }
    }
    variance = (squares - mean * mean) / (seeds - 1.0);
  }

  glm::dvec4 mean{0}, variance{0};
};

TEST_P(PathGuiding, LeavesTheMeanAsItIs) {
  for (const char* path : {"assets/cornell-box.json", "tests/scenes/features/guided-room.json",
                           "tests/scenes/features/sky.json", "tests/scenes/features/media.json", "assets/mist.json"}) {
    Scene scene = test::resized(test::scene_at(path), 16, 16, 96);
    scene.settings.firefly_clamp = 0;
    scene.settings.guiding = Guiding::off;
    const QuarterMeans unguided(scene, GetParam());
    scene.settings.guiding = Guiding::on;
    const QuarterMeans guided(scene, GetParam());
    EXPECT_NE(guided.mean, unguided.mean) << path << " was not guided";
    for (int quarter = 0; quarter < 4; ++quarter) {
      EXPECT_NEAR(guided.mean[quarter], unguided.mean[quarter],
                  4 * std::sqrt(guided.variance[quarter] + unguided.variance[quarter]))
          << path << ", quarter " << quarter;
    }
  }
}

TEST_P(PathGuiding, TurnsItselfOnForRoomsButNotForThumbnailsOrLoneModels) {
  const auto is_guided = [&](Scene scene) {
    const auto corner = [&](Guiding guiding) {
      scene.settings.guiding = guiding;
      Renderer renderer(GetParam());
      renderer.update(scene, {.crop = Crop{scene.settings.width / 2, scene.settings.height / 2, 8, 8}});
      renderer.render();
      return image_hash(renderer.image());
    };
    return corner(Guiding::automatic) != corner(Guiding::off);
  };
  EXPECT_TRUE(is_guided(guided_room(256, 256, 4)));
  EXPECT_FALSE(is_guided(guided_room(128, 128, 4)));
  EXPECT_FALSE(is_guided(test::resized(test::scene_at("tests/scenes/features/sky.json"), 1920, 1080, 4)));
}

TEST_P(PathGuiding, TheGuideDependsOnNoStepsDevicesOrEarlierScenes) {
  const Scene scene = guided_room(24, 16, 6);
  const Image expected = render(scene);

  Renderer renderer(Device::cpu, {.threads = 1});
  Scene earlier = scene;
  earlier.environment.strength = 5;
  renderer.update(earlier);
  renderer.render();
  renderer.update(guided_room(24, 16, 2));
  renderer.advance_preview(0);
  for (int step = 0; renderer.progress().is_training; ++step) {
    if (step == 3) renderer.switch_device(GetParam());
    renderer.train(0);
  }
  renderer.render();
  renderer.update(scene);
  EXPECT_EQ(renderer.progress().complete_spp, 2) << "more spp need no new guide";
  renderer.render();
  EXPECT_EQ(count_differing_pixels(renderer.image(), expected), 0);
  EXPECT_EQ(count_differing_pixels(test::render(scene, GetParam(), {.checks_indices = true}), expected), 0);
}

}  // namespace
}  // namespace twinray
