#include "app/viewer/edit/navigation.h"

#include <gmock/gmock.h>

#include "app/viewer/edit/gizmo.h"
#include "app/viewer/ui/layout.h"

namespace twinray::viewer {
namespace {

using Kind = Constraint::Kind;

const Camera front{.position = Vec3(0, 0, 5), .look_at = Vec3(0)};
const Camera oblique{.position = Vec3(4, 3, 6), .look_at = Vec3(0, 1, 0)};
const Rectangle image_area{{10, 20}, {800, 400}};

ScreenProjection seen_by(const Camera& camera) { return {view_of(camera, 2), image_area}; }

MATCHER_P(is_at, place, "") { return glm::distance(arg, place) < 2e-3f; }

TEST(Navigation, TheSceneFollowsAnOrbitEvenInAMirroredCamera) {
  EXPECT_THAT(*orbit(front, {90, 0}).position, is_at(Vec3(-5, 0, 0)));
  EXPECT_THAT(*orbit(front, {0, 30}).position, is_at(Vec3(0, 2.5f, 4.3301f)));
  for (const bool mirrored : {false, true}) {
    Camera camera = front;
    camera.mirrored = mirrored;
    const Vec2 near_side = seen_by(orbit(camera, {10, 10})).to_window({0, 0, 1}).value();
    EXPECT_GT(near_side.x, image_area.center().x);
    EXPECT_GT(near_side.y, image_area.center().y);
  }
}

TEST(Navigation, NoMoveGivesAnInvalidCamera) {
  for (const auto move : {+[](const Camera& camera) { return orbit(camera, {7, 50}); },
                          +[](const Camera& camera) { return turn(camera, {7, -50}); },
                          +[](const Camera& camera) { return dolly(camera, 0.5); },
                          +[](const Camera& camera) { return dolly(camera, 2); },
                          +[](const Camera& camera) { return fly(camera, {0, 0, 1e8}); }}) {
    Camera camera = oblique;
    for (int step = 0; step < 200; ++step) camera = move(camera);
    EXPECT_EQ(find_problem(camera), std::nullopt);
    EXPECT_NE(camera, oblique);
  }
}

TEST(Navigation, ThePivotFollowsAPan) {
  const Camera panned = pan(oblique, Vec2(80, -40) / image_area.size, 2);
  EXPECT_THAT(seen_by(panned).to_window(*oblique.look_at).value(), is_at(image_area.center() + Vec2(80, -40)));
}

TEST(Navigation, FlyingAndTurningCarryThePivot) {
  const Camera flown = fly(turn(front, {90, 0}), {1, 2, 3});
  EXPECT_THAT(*flown.position, is_at(Vec3(3, 2, 6)));
  EXPECT_THAT(*flown.look_at, is_at(Vec3(8, 2, 6)));
}

TEST(Navigation, AFramedSubjectIsWholeAndLarge) {
  const Bounds box{{10, 20, 30}, {12, 21, 33}};
  const ScreenProjection projection = seen_by(frame_subject(oblique, box, 2));
  float reach = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec2 point =
        projection.to_window(box.lower + box.size() * Vec3(corner & 1, corner >> 1 & 1, corner >> 2)).value();
    EXPECT_TRUE(image_area.contains(point));
    reach = max(reach, glm::distance(point, image_area.center()));
  }
  EXPECT_GT(reach, 0.4 * image_area.size.y);
  EXPECT_THAT(Vec3(projection.view.forward), is_at(Vec3(seen_by(oblique).view.forward)));
}

TEST(Navigation, TheSidesAreAlongTheAxes) {
  const Camera raised = orbit(front, {33, 20});
  EXPECT_THAT(*look_from(raised, Side::front).position, is_at(Vec3(0, 0, 5)));
  EXPECT_THAT(*look_from(raised, Side::right).position, is_at(Vec3(5, 0, 0)));
  EXPECT_GT(look_from(raised, Side::top).position->y, 4.999f);
}

TEST(Navigation, ACameraFromAMatrixGetsALevelUpAndAPivotInTheScene) {
  const Camera tilted{.position = Vec3(0, 6, 8), .look_at = Vec3(0, 5.4f, 7.2f), .up = {0, 0.8f, -0.6f}};
  const Camera ready = prepare_for_navigation(tilted, 10);
  EXPECT_EQ(ready.up, Vec3(0, 1, 0));
  EXPECT_THAT(*ready.look_at, is_at(Vec3(0)));

  Camera rolled = oblique;
  rolled.up = {1, 1, 0};
  EXPECT_EQ(prepare_for_navigation(rolled, 10), rolled);
}

TEST(Navigation, ANewPivotKeepsTheSpanAndTheFocus) {
  const Camera stored{.position = Vec3(0, 0, 5),
                      .look_at = Vec3(0, 0, 4),
                      .fov_axis = FovAxis::diagonal,
                      .projection = Projection::orthographic,
                      .aperture = 0.1f};
  const Camera ready = prepare_for_navigation(stored, 5);
  EXPECT_THAT(*ready.look_at, is_at(Vec3(0)));
  EXPECT_NEAR(view_of(ready, 2).up.y, view_of(stored, 2).up.y, 1e-6);
  EXPECT_EQ(ready.focus_distance, 1);
}

TEST(Navigation, AnOrthographicZoomStaysOutsideTheScene) {
  Camera flat = front;
  flat.projection = Projection::orthographic;
  const Camera zoomed = dolly(flat, 0.25);
  EXPECT_EQ(zoomed.position, flat.position);
  EXPECT_NEAR(view_of(zoomed, 2).up.y, view_of(flat, 2).up.y / 4, 1e-6);
}

TEST(Gizmo, EachHandleIsWhereItIsDrawn) {
  const Gizmo gizmo = Gizmo::at({0, 1, 0}, seen_by(oblique), 90).value();
  ASSERT_EQ(gizmo.arrows.size(), 3);
  ASSERT_EQ(gizmo.planes.size(), 3);
  for (const auto& [axis, tail, tip] : gizmo.arrows)
    EXPECT_EQ(gizmo.handle_at(tip), (Constraint{Kind::along_axis, axis}));
  for (const auto& [axis, corners] : gizmo.planes) {
    EXPECT_EQ(gizmo.handle_at((corners[0] + corners[2]) / 2.0f), (Constraint{Kind::in_plane, axis}));
  }
  EXPECT_EQ(gizmo.handle_at(image_area.center()), Constraint());
  EXPECT_EQ(gizmo.handle_at(image_area.center() + 100.0f), std::nullopt);
}

TEST(Gizmo, WhatCannotBeDraggedIsLeftOut) {
  const Gizmo gizmo = Gizmo::at({0, 0, 0}, seen_by(front), 90).value();
  EXPECT_EQ(gizmo.arrows.size(), 2);
  EXPECT_EQ(gizmo.planes.size(), 1);
  EXPECT_FALSE(Gizmo::at({0, 0, 6}, seen_by(front), 90));
}

TEST(Gizmo, TheAnchorStaysUnderTheCursorAndHeldAxesStayExact) {
  const ScreenProjection projection = seen_by(oblique);
  const DVec3 anchor(1, 0.5, -1);
  const auto drag = [&](Constraint constraint, DVec3 to) {
    return drag_offset(projection, anchor, constraint, *projection.to_window(anchor),
                       *projection.to_window(anchor + to));
  };
  const DVec3 along_z = drag({Kind::along_axis, 2}, {0, 0, 1.5}).value();
  EXPECT_EQ(along_z, DVec3(0, 0, along_z.z));
  EXPECT_NEAR(along_z.z, 1.5, 1e-4);

  const DVec3 on_floor = drag({Kind::in_plane, 1}, {-2, 0, 1}).value();
  EXPECT_EQ(on_floor.y, 0);
  EXPECT_THAT(on_floor, is_at(DVec3(-2, 0, 1)));
  EXPECT_THAT(drag({}, projection.view.up).value(), is_at(projection.view.up));
  EXPECT_EQ(drag({Kind::in_plane, 1}, {0, 5, 0}), std::nullopt) << "above the horizon";
  EXPECT_EQ(Vec3(snapped({2.4, -0.6, 0.2}, projection, anchor)), Vec3(2, -1, 0));
}

TEST(Layout, ThePanelsTileAWindowOfAnySize) {
  for (const Vec2 window : {Vec2(0), Vec2(1), Vec2(900, 30), Vec2(1601, 899)}) {
    const Layout layout = Layout::of(window, 1.5f, {.sidebar_width = 5000}, true);
    float area = 0;
    for (const Rectangle& panel :
         {layout.menu_bar, layout.toolbar, layout.viewport, layout.view_bar, layout.timeline, layout.sidebar_edge,
          layout.tree_edge, layout.tree, layout.inspector, layout.status_bar}) {
      EXPECT_GE(min(panel.size.x, panel.size.y), 0);
      EXPECT_LE(panel.far_corner().x, window.x);
      EXPECT_LE(panel.far_corner().y, window.y);
      area += panel.size.x * panel.size.y;
    }
    EXPECT_EQ(area, window.x * window.y);
  }
}

}  // namespace
}  // namespace twinray::viewer
