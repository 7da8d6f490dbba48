#include "app/viewer/edit/manipulation.h"

#include <gmock/gmock.h>

#include "app/viewer/edit/arithmetic.h"
#include "app/viewer/edit/automatic_values.h"
#include "app/viewer/edit/light_outline.h"
#include "base/error.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray::viewer {
namespace {

MATCHER_P(lies_near, wanted, "") { return glm::distance(DVec3(arg), DVec3(wanted)) < 1e-4; }

/// Looks down -Z at the origin, where a metre covers 100 pixels around the window's point (500, 500).
class Dragging : public testing::Test {
 protected:
  NodePath top(size_t index) const { return {before.node(Scene::root).children.at(index)}; }

  Pose pose_after(const Manipulation& manipulation, const NodePaths& paths) {
    manipulation.apply(before, paths, after);
    return std::get<Pose>(after.node(paths.back().back()).transform);
  }

  /// Drags the first part of a kind by some pixels.
  Light drag_part(size_t node, LightPart::Kind kind, Vec2 by) const {
    const std::vector<LightPart> parts = outline_of_light(before, top(node), 1);
    const LightPart& part = parts.at(std::ranges::find(parts, kind, &LightPart::kind) - parts.begin());
    const Vec2 from = projection.to_window(part.handle).value();
    const Vec2 outward = kind == LightPart::Kind::aim ? Vec2(1) : glm::sign(from - 500.0f);
    return dragged_light(before, top(node), part, projection, from, from + by * outward);
  }

  const Scene before = test::scene_from(R"({"camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 90},
    "render": {"width": 16, "height": 16, "spp": 2}, "nodes": [
      {"shape": {"type": "box"}, "translate": [1, 0, 0]},
      {"shape": {"type": "box"}, "rotate": [0, 0, 30], "scale": 0.1},
      {"light": {"type": "area", "size": [2, 1], "radiance": 3, "look_at": [0, 0, 5]}},
      {"light": {"type": "spot", "angle": 60, "look_at": [0, -2, 0]}}]})");
  Scene after = before;
  const ScreenProjection projection{view_of(before.camera, 1), {Vec2(0), Vec2(1000)}};
  const Constraint x_axis{Constraint::Kind::along_axis, 0};
};

TEST_F(Dragging, ARotationFollowsTheCursorPastAWholeTurnAndSnaps) {
  Manipulation turn{TransformMode::rotate, projection};
  for (const Vec2 to : {Vec2(500, 400), Vec2(400, 500), Vec2(500, 600), Vec2(600, 500), Vec2(503, 400)})
    turn.amount = turn.amount_for_drag({600, 500}, to, true).value();
  const Pose pose = pose_after(turn, {top(0)});
  EXPECT_EQ(pose.rotate, Vec3(0, 0, 450)) << "so that keys make it spin";
  EXPECT_THAT(pose.translate, lies_near(Vec3(0, 1, 0)));
}

TEST_F(Dragging, ScalingKeepsAPoseAlongItsOwnAxesAndShearsAlongOthers) {
  Manipulation scaling{TransformMode::scale, projection, DVec3(0), local_axes_of(before, top(1)), x_axis};
  scaling.amount = scaling.amount_for_drag({550, 500}, {500, 349}, true).value();
  const Pose pose = pose_after(scaling, {top(1)});
  EXPECT_THAT(pose.scale, lies_near(Vec3(0.3, 0.1, 0.1)));
  EXPECT_EQ(pose.rotate, Vec3(0, 0, 30));

  scaling.axes = Axes(1);
  scaling.apply(before, {top(1)}, after);
  EXPECT_THAT(world_from_node(after, top(1)).point({1, 0, 0}), lies_near(Vec3(0.15 * std::sqrt(3), 0.05, 0)));
}

TEST_F(Dragging, ATypedMoveGoesAlongALocalAxis) {
  Manipulation move{TransformMode::move, projection, DVec3(0), local_axes_of(before, top(1)), x_axis};
  move.amount = move.amount_for_number(2);
  EXPECT_THAT(pose_after(move, {top(1)}).translate, lies_near(Vec3(std::sqrt(3), 1, 0)));
}

TEST_F(Dragging, ALightKeepsItsTargetUnlessOtherNodesMoveWithIt) {
  const Manipulation move{.projection = projection, .amount = {1, 0, 0}};
  const auto target = [&] { return std::get<SpotLight>(after.node(top(3).back()).light.value()).look_at.value(); };
  move.apply(before, {top(3)}, after);
  EXPECT_EQ(target(), Vec3(0, -2, 0));
  move.apply(before, {top(0), top(3)}, after);
  EXPECT_EQ(target(), Vec3(1, -2, 0));
}

TEST_F(Dragging, AGizmoHasHandlesForItsMode) {
  const Constraint z_axis{Constraint::Kind::along_axis, 2};
  const Gizmo rotating = Gizmo::at(DVec3(0), projection, 100, TransformMode::rotate).value();
  ASSERT_EQ(rotating.arcs.size(), 1) << "the other two are seen edge on";
  EXPECT_EQ(rotating.handle_at(rotating.arcs[0].points.at(3)), z_axis);
  EXPECT_EQ(Gizmo::at(DVec3(0), projection, 100, TransformMode::scale)->handle_at({580, 500}), x_axis);
}

TEST_F(Dragging, TheOutlineOfALightFollowsTheCursor) {
  EXPECT_THAT(Vec3(std::get<AreaLight>(drag_part(2, LightPart::Kind::width, {50, 0})).size, 0),
              lies_near(Vec3(3, 1, 0)));
  EXPECT_THAT(Vec3(std::get<AreaLight>(drag_part(2, LightPart::Kind::height, {0, 50})).size, 0),
              lies_near(Vec3(2, 2, 0)));
  EXPECT_THAT(std::get<SpotLight>(drag_part(3, LightPart::Kind::aim, {100, 0})).look_at.value(),
              lies_near(Vec3(1, -2, 0)));
  EXPECT_GT(std::get<SpotLight>(drag_part(3, LightPart::Kind::cone, {40, 0})).angle, 61);
}

TEST_F(Dragging, ARadianceThatIsTurnedIntoAPowerKeepsItsLight) {
  Light light = before.node(top(2).back()).light.value();
  std::get<AreaLight>(light).power = Rgb(1);
  keep_automatic_values(before, top(2), light);
  EXPECT_THAT(std::get<AreaLight>(light).power.value(), lies_near(Rgb(pi * 2 * 3)));
}

TEST(Arithmetic, AFieldTakesFormulas) {
  EXPECT_EQ(evaluate_typed("1920/2 + 2^3", 0), 968);
  EXPECT_EQ(evaluate_typed("*2", 21), 42);
  EXPECT_EQ(evaluate_typed("-2", 21), -2);
  EXPECT_EQ(evaluate_typed(" 0,5 ", 0), 0.5);
  EXPECT_DOUBLE_EQ(evaluate_typed("cos(pi)", 0), -1);
  for (const char* text : {"", "two", "1/0", "(1", "1e39"}) EXPECT_THROW(evaluate_typed(text, 0), InputError) << text;
}

}  // namespace
}  // namespace twinray::viewer
