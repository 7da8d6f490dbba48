#include "app/viewer/edit/creases.h"

#include <gtest/gtest.h>

namespace twinray::viewer {
namespace {

/// A box of side 2, seen along -Z. A metre of its front face covers 100 pixels around the window's point (500, 500).
class Creases : public testing::Test {
 protected:
  /// Returns the middle of what is picked.
  std::optional<Vec3> picked_at(Vec2 cursor, const Affine& placement = {}) const {
    const std::optional<Edge> edge = pick_edge(box, placement, projection, cursor, 8);
    return edge ? std::optional((box.positions[edge->from] + box.positions[edge->to]) / 2.0f) : std::nullopt;
  }

  MeshData box = polygons_of(Box{Vec3(2)})->data();
  ScreenProjection projection{view_of(Camera{.position = Vec3(0, 0, 6), .look_at = Vec3(0), .fov = 90}, 1),
                              {Vec2(0), Vec2(1000)}};
};

TEST_F(Creases, TheCursorPicksAnEdgeOfThePolygonInFront) {
  EXPECT_EQ(edges_of(box).size(), 24);
  for (const Affine& placement : {Affine(), Affine::scaling({-1, 1, 1})}) {
    const std::vector<Edge> in_front = front_edges_of(box, placement, projection);
    ASSERT_EQ(in_front.size(), 4);
    EXPECT_EQ(box.positions[in_front[0].from].z, 1);
  }
  EXPECT_EQ(picked_at({571, 500}), Vec3(1, 0, 1));  // The hidden edge behind it is exactly here.
  EXPECT_EQ(picked_at({505, 490}), Vec3(0, 1, 1));  // A diagonal is nearer.
  EXPECT_EQ(picked_at({597, 597}), Vec3(1, -1, 1));
  EXPECT_EQ(picked_at({395, 500}), Vec3(-1, 0, 1));
  EXPECT_EQ(picked_at({380, 500}), std::nullopt);
  EXPECT_EQ(picked_at({690, 500}, Affine{.translation = {1, 0, 0}} * Affine::scaling({-1, 1, 1})), Vec3(-1, 0, 1));
}

TEST_F(Creases, AnEdgeIsOneCreaseFromBothOfItsFaces) {
  for (const Edge edge : edges_of(box)) {
    const size_t before = box.creases.size();
    toggle_crease(box, edge, 2);
    EXPECT_NE(box.creases.size(), before);
  }
  EXPECT_TRUE(box.creases.empty());
}

}  // namespace
}  // namespace twinray::viewer
