#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <numeric>
#include <set>

#include "render/bvh/binary_bvh.h"
#include "render/bvh/boxes.h"
#include "render/bvh/refit.h"

namespace twinray::test {
namespace {

uint32_t depth_of(const WideBvh& bvh, uint32_t index = 0) {
  const kernel::WideNode& node = bvh.nodes[index];
  uint32_t deepest = 0;
  for (uint32_t child = 0; child < count_bits(node.contents & kernel::WideNode::child_bits); ++child) {
    deepest = max(deepest, depth_of(bvh, node.first_child + child));
  }
  return deepest + 1;
}

TEST(Bvh, HoldsEachBoxOnceAndStaysWithinTheStackWhateverTheGeometry) {
  for (const uint32_t count : {0, 1, 2, 9, 200, 6000}) {
    for (const std::vector<Bounds>& boxes : awkward_boxes(count)) {
      std::multiset<uint32_t> expected;
      for (uint32_t index = 0; index < boxes.size(); ++index) {
        if (!boxes[index].is_empty()) expected.insert(index);
      }
      const WideBvh bvh = build_bvh(boxes);
      EXPECT_LE(depth_of(bvh), kernel::max_tree_depth);
      EXPECT_EQ(std::multiset(bvh.primitives.begin(), bvh.primitives.end()), expected);
    }
  }
}

TEST(Bvh, DoesNotDependOnTheThreads) {
  const std::vector<Bounds> boxes = scattered_boxes(50000);
  EXPECT_TRUE(are_identical(tbb::task_arena(1).execute([&] { return build_bvh(boxes); }), build_bvh(boxes)));
}

TEST(Bvh, AVastGroundPlaneDoesNotLoosenAModelsNodes) {
  const auto area_of_small_nodes = [](std::span<const Bounds> boxes) {
    const std::vector<Bounds> nodes = bounds_of_nodes(build_bvh(boxes), boxes);
    return std::transform_reduce(nodes.begin() + 1, nodes.end(), 0.0, std::plus(), bvh::half_area);
  };
  std::vector<Bounds> boxes = scattered_boxes(20000);
  const double alone = area_of_small_nodes(boxes);
  boxes.push_back({{-1e9f, -1, -1e9f}, {1e9f, -1, 1e9f}});
  EXPECT_LT(area_of_small_nodes(boxes), 1.3 * alone);
}

TEST(Bvh, RefittingALeafsAncestorsEqualsAFullRefit) {
  std::vector<Bounds> boxes = scattered_boxes(3000);
  WideBvh whole = build_bvh(boxes);
  WideBvh in_part = whole;
  std::vector<Bounds> node_bounds = bounds_of_nodes(in_part, boxes);
  Random random;
  for (uint32_t leaf = 0; leaf < boxes.size(); leaf += 61) {
    const Vec3 place = random.in_cube() * 2.0f;
    boxes[whole.primitives[leaf]] = {place, place};
    refit(whole, boxes);
    EXPECT_LE(refit_above(leaf, in_part, boxes, node_bounds).size(), depth_of(whole));
    ASSERT_TRUE(are_identical(in_part, whole)) << "leaf " << leaf;
  }
}

}  // namespace
}  // namespace twinray::test
