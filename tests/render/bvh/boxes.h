#pragma once

#include <algorithm>

#include "render/bvh/build.h"
#include "support/scenes.h"

namespace twinray::test {

inline std::vector<Bounds> scattered_boxes(uint32_t count) {
  Random random;
  std::vector<Bounds> boxes(count);
  for (Bounds& box : boxes) {
    const Vec3 corner = random.in_cube();
    box = {corner, corner + Vec3(0.02f * square(random.unit()))};
  }
  return boxes;
}

/// Returns several sets of about this many boxes, each of which is hard for a BVH builder in a different way.
inline std::vector<std::vector<Bounds>> awkward_boxes(uint32_t count) {
  std::vector<Bounds> some_empty = scattered_boxes(2 * count);
  for (size_t index = 0; index < some_empty.size(); index += 2) some_empty[index] = {};

  std::vector<Bounds> on_vast_ground = scattered_boxes(count);
  on_vast_ground.push_back({{-1e9f, -1, -1e9f}, {1e9f, -1, 1e9f}});

  std::vector<Bounds> nested;
  std::vector<Bounds> ever_farther;
  for (uint32_t index = 0; index < count; ++index) {
    const float size = std::exp2(90.0f * static_cast<float>(index) / static_cast<float>(count) - 60);
    nested.push_back({Vec3(0), Vec3(size)});
    ever_farther.push_back({{size, 0, 0}, {size, 1, 1}});
  }
  return {some_empty, on_vast_ground, nested, ever_farther, std::vector(count, Bounds{Vec3(0), Vec3(0)})};
}

inline bool are_identical(const WideBvh& a, const WideBvh& b) {
  return a.primitives == b.primitives && a.bounds == b.bounds &&
         std::ranges::equal(std::as_bytes(std::span(a.nodes)), std::as_bytes(std::span(b.nodes)));
}

}  // namespace twinray::test
