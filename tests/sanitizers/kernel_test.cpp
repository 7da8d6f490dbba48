// Runs the CPU's kernels under AddressSanitizer and UndefinedBehaviorSanitizer, with every Span checking its index.

#include <gtest/gtest.h>

#include <algorithm>

#include "app/session/renderer/renderer.h"
#include "base/image/identity.h"
#include "support/scenes.h"

namespace twinray {
namespace {

std::vector<std::string> scenes_of_every_feature() {
  std::vector<std::string> paths{"assets/cornell-box.json", "assets/selftest/motion.json"};
  for (const auto& entry : std::filesystem::directory_iterator(test::source_folder() / "tests/scenes/features"))
    paths.push_back("tests/scenes/features/" + entry.path().filename().string());
  std::ranges::sort(paths);
  return paths;
}

TEST(SanitizedKernels, GiveTheBitsOfTheCheckedTracer) {
  for (const std::string& path : scenes_of_every_feature()) {
    SCOPED_TRACE(path);
    const Scene scene = test::resized(test::scene_at(path), 16, 9, 2);
    Renderer renderer(Device::cpu);
    renderer.update(scene, {.keeps_variance = true});
    renderer.render();

    Renderer checked(Device::cpu, {.checks_indices = true});
    checked.update(scene);
    checked.render();
    EXPECT_EQ(image_hash(renderer.image()), image_hash(checked.image()));
    EXPECT_EQ(renderer.aov_pixels().back().samples, 2);
    EXPECT_TRUE(std::ranges::all_of(renderer.denoised().pixels(), [](Rgb pixel) { return is_finite(pixel); }));
  }
}

}  // namespace
}  // namespace twinray
