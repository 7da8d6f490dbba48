// Runs the CPU's kernels under AddressSanitizer and UndefinedBehaviorSanitizer, with every Span checking its index.

#include <gtest/gtest.h>

#include <algorithm>

#include "app/session/renderer/aovs.h"
#include "app/session/renderer/renderer.h"
#include "base/image/identity.h"
#include "support/scenes.h"

namespace twinray {
namespace {

TEST(SanitizedKernels, GiveTheBitsOfTheCheckedTracer) {
  std::vector<std::filesystem::path> paths = test::feature_scene_paths();
  paths.insert(paths.end(), {"assets/cornell-box.json", "assets/selftest/motion.json"});
  for (const std::filesystem::path& path : paths) {
    SCOPED_TRACE(path);
    const Scene scene = test::resized(test::scene_at(path), 16, 9, 2);
    Renderer renderer(Device::cpu);
    renderer.update(scene, {.keeps_variance = true});
    renderer.render();

    Renderer checked(Device::cpu, {.checks_indices = true});
    checked.update(scene);
    checked.render();
    EXPECT_EQ(image_hash(renderer.image()), image_hash(checked.image()));
    EXPECT_EQ(renderer.aovs(scene, data_aovs(), true).at(0).samples, 2);
    EXPECT_TRUE(std::ranges::all_of(renderer.denoised().pixels(), [](Rgb pixel) { return is_finite(pixel); }));
  }
}

}  // namespace
}  // namespace twinray
