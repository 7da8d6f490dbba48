#include "scene/io/round_trip.h"
#include "scene/query/turntable.h"

namespace twinray::test {
namespace {

using testing::HasSubstr;

class KeyframesTest : public SavingTest {
 protected:
  /// Loads a scene with one keyframed shape, which starts at the origin.
  Scene with_keys(const std::string& keyframes, const std::string& more = "") const {
    return load("a.json", R"({"nodes": [{"shape": {"type": "sphere"}, "keyframes": [)" + keyframes + "]" + more + "}]}")
        .scene;
  }

  static Affine placed_at(Scene scene, float seconds) {
    scene.set_time(seconds);
    return place(scene).shapes.at(0).world_from_shape;
  }
};

TEST_F(KeyframesTest, EachFieldRunsThroughItsOwnKeysAndHoldsTheEnds) {
  const Scene scene =
      with_keys(R"({"time": 1, "translate": [0, 0, 4]}, {"time": 2, "scale": 3}, {"time": 3, "translate": [0, 0, 8]})",
                R"(, "rotate": [0, 0, 90])");
  EXPECT_THAT(placed_at(scene, 0).translation, is_near({0, 0, 4}));
  EXPECT_THAT(placed_at(scene, 1.5f).translation, is_near({0, 0, 5}));
  EXPECT_THAT(placed_at(scene, 9).translation, is_near({0, 0, 8}));
  EXPECT_THAT(placed_at(scene, 0).linear[0], is_near({0, 3, 0}));
  EXPECT_EQ(scene.animation_end(), 3);
}

TEST_F(KeyframesTest, AnglesMayMakeWholeTurns) {
  const Scene scene = with_keys(R"({"time": 0, "rotate": [0, 0, 0]}, {"time": 8, "rotate": [0, 0, 720]})");
  EXPECT_THAT(placed_at(scene, 1).linear[0], is_near({0, 1, 0}));
  EXPECT_THAT(placed_at(scene, 6).linear[0], is_near({-1, 0, 0}));
}

TEST_F(KeyframesTest, SmoothKeysEaseAndNeverOvershootAndStepsJump) {
  const Scene scene =
      with_keys(R"({"time": 0, "translate": [0, 0, 0], "interpolation": "smooth"}, {"time": 1, "translate": [8, 0, 0]},
      {"time": 2, "translate": [8, 0, 0], "interpolation": "step"}, {"time": 3, "translate": [1, 0, 0]})");
  EXPECT_THAT(placed_at(scene, 0.25f).translation, is_near({1.25, 0, 0}));
  EXPECT_THAT(placed_at(scene, 1.2f).translation, is_near({8, 0, 0}));
  EXPECT_THAT(placed_at(scene, 2.99f).translation, is_near({8, 0, 0}));
  EXPECT_THAT(placed_at(scene, 3).translation, is_near({1, 0, 0}));
}

TEST_F(KeyframesTest, TheyAreSavedWithTheTime) {
  Scene scene = load("a.json", R"({"time": 0.5, "render": {"fps": 30, "shutter": 0.5},
    "camera": {"look_at": [0, 0, 0], "keyframes": [{"time": 0, "position": [0, 0, 5], "fov": 20}, {"time": 2, "fov": 60}]},
    "nodes": [{"shape": {"type": "box"}, "keyframes": [
      {"time": 0, "scale": 1, "interpolation": "smooth"}, {"time": 1, "scale": [1, 2, 3], "interpolation": "linear"}]}]})")
                    .scene;
  EXPECT_EQ(scene.camera.fov, 30);
  scene.set_time(1);
  EXPECT_EQ(round_trip(scene).camera.fov, 40);
}

TEST_F(KeyframesTest, MistakesAreNamed) {
  const auto error_in = [&](const std::string& keyframes) { return error_from([&] { with_keys(keyframes); }); };
  EXPECT_THAT(error_in(R"({"translate": [0, 0, 0]})"), HasSubstr("\"time\""));
  EXPECT_THAT(error_in(R"({"time": 1}, {"time": 1})"), HasSubstr("must be later than that of the keyframe before"));
  EXPECT_THAT(error_in(R"({"time": 1, "translate": [1e30, 0, 0]})"), HasSubstr("\"translate\""));
  EXPECT_THAT(error_in(R"({"time": 1, "interpolation": "bezier"})"), HasSubstr("smooth"));
}

TEST(Turntable, CirclesItsTargetCounterClockwiseFromAbove) {
  const Camera camera = on_turntable({.position = Vec3(1, 2, 5), .look_at = Vec3(1, 0, 0)}, 4, {}, 1);
  EXPECT_THAT(DVec3(camera.at(1).position.value()), is_near({6, 2, 0}));
  EXPECT_THAT(DVec3(camera.at(1).at(4).position.value()), is_near({1, 2, 5}));
}

}  // namespace
}  // namespace twinray::test
