#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "app/session/renderer/renderer.h"
#include "base/image/identity.h"
#include "support/gpu_skipping.h"

namespace twinray {

inline std::ostream& operator<<(std::ostream& stream, Device device) {
  return stream << (device == Device::gpu ? "gpu" : "cpu");
}

}  // namespace twinray

namespace twinray::test {

inline Image render(const Scene& scene, Device device, const DeviceOptions& options = {}) {
  Renderer renderer(device, options);
  renderer.update(scene);
  renderer.render();
  return renderer.image();
}

/// The mean of the pixels from (left, top) up to but not including (right, bottom).
inline DVec3 mean_of(const Image& image, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom) {
  DVec3 total(0);
  for (uint32_t y = top; y < bottom; ++y) {
    for (uint32_t x = left; x < right; ++x) total += DVec3(image.at(x, y));
  }
  return total / static_cast<double>((right - left) * (bottom - top));
}

inline DVec3 mean_of(const Image& image) { return mean_of(image, 0, 0, image.width(), image.height()); }

inline void expect_within(DVec3 actual, DVec3 expected, double fraction) {
  for (int channel = 0; channel < 3; ++channel) {
    EXPECT_NEAR(actual[channel], expected[channel], fraction * expected[channel]) << "in channel " << channel;
  }
}

/// A fixture whose tests are skipped where the GPU cannot be used.
class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto problem = find_gpu_problem()) TWINRAY_SKIP_FOR_GPU(*problem);
  }
};

/// A fixture whose tests run on each device. Declare a suite of them with TWINRAY_ON_EACH_DEVICE.
class DeviceTest : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (const auto problem = GetParam() == Device::gpu ? find_gpu_problem() : std::nullopt)
      TWINRAY_SKIP_FOR_GPU(*problem);
  }

  /// Renders on the test's device. On the GPU, it also checks that the CPU gives the same bits.
  static Image render(const Scene& scene) {
    Image image = test::render(scene, GetParam());
    if (GetParam() == Device::gpu) {
      EXPECT_EQ(count_differing_pixels(image, test::render(scene, Device::cpu)), 0) << "between the devices";
    }
    return image;
  }
};

}  // namespace twinray::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define TWINRAY_ON_EACH_DEVICE(Suite)        \
  using Suite = ::twinray::test::DeviceTest; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Device::cpu, Device::gpu), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)
