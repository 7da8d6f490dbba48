#include "app/viewer/workspace/camera_actions.h"
#include "app/viewer/edit/automatic_values.h"
#include "app/viewer/workspace/keyframe_actions.h"
#include "app/viewer/workspace_fixture.h"

namespace twinray::viewer {
namespace {

TEST_F(WorkspaceTest, LookingAroundIsNotAnEdit) {
  Workspace& workspace = start();
  const Scene& scene = workspace.document.scene();
  view_next_camera(workspace);
  EXPECT_EQ(workspace.camera(), scene.cameras.at(0).camera);
  frame_everything(workspace);
  EXPECT_EQ(workspace.viewpoint.label(scene), "Free view");
  view_next_camera(workspace);
  EXPECT_EQ(workspace.camera(), scene.camera);
  workspace.quit();
  EXPECT_EQ(workspace.exit_status(), ExitStatus::done);
}

TEST_F(WorkspaceTest, AnAutomaticCameraShowsWhatRenderDoesAndThenStaysPut) {
  const std::string text = R"({"render": {"width": 20, "height": 30, "spp": 1}, "environment": {"color": 1},
                               "nodes": [{"shape": {"type": "box"}, "rotate": [10, 20, 30]}]})";
  Workspace& workspace = start("scene.json", text);
  const Image& shown = *std::get<HostPixels>(workspace.rendering.frame()->primary.pixels);
  EXPECT_EQ(count_differing_pixels(shown, test::render(test::scene_from(text), Device::cpu)), 0);
  EXPECT_FALSE(workspace.camera().is_automatic());
  EXPECT_FALSE(workspace.document.is_modified());
}

TEST_F(WorkspaceTest, FramingASelectionStaysInsideItsRoom) {
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1},
    "camera": {"position": [0, 0, 1.9], "look_at": [0, 0, 0], "fov": 20},
    "nodes": [{"shape": {"type": "box"}}, {"shape": {"type": "box", "size": 4}}]})");
  workspace.document.select(top(0));
  frame_selection(workspace);
  ASSERT_GT(workspace.camera().position.value().z, 2);
  run_until([&] { return workspace.camera().position.value().z < 2; });
  EXPECT_GT(workspace.camera().position.value().z, 1.9f);
}

TEST_F(WorkspaceTest, FramingASoftboxShowsItAndItsTarget) {
  Workspace& workspace = start();
  add_softbox_for_selection(workspace);
  frame_selection(workspace);
  const Node& softbox = workspace.document.scene().node(workspace.document.selection().back());
  const View view = view_of(workspace.camera(), workspace.aspect());
  for (const DVec3 point :
       {to_affine(softbox.transform).translation, DVec3(std::get<AreaLight>(softbox.light.value()).look_at.value())}) {
    const DVec3 offset = point - view.position;
    for (const DVec3 edge : {view.right, view.up})
      EXPECT_LT(abs(glm::dot(offset, edge)) / glm::dot(edge, edge), glm::dot(offset, view.forward));
  }
}

TEST_F(WorkspaceTest, UndoingACameraKeyKeepsTheView) {
  Workspace& workspace = start();
  workspace.navigate([](const Camera& camera) { return orbit(camera, {20, 10}); });
  const Camera view = workspace.camera();
  key_camera(workspace);
  undo_keeping_view(workspace);
  EXPECT_FALSE(workspace.document.is_modified());
  EXPECT_EQ(workspace.camera().position, view.position);
}

TEST_F(WorkspaceTest, TheRenderDialogSpeaksOfItsOwnChoices) {
  Workspace& workspace = start();
  workspace.render_plan().output = "clip.mp4";
  workspace.start_final_render();
  EXPECT_THAT(await_notice("A video needs"), testing::Not(testing::HasSubstr("--")));
  workspace.render_plan().output = "shot";
  workspace.start_final_render();
  await_notice("Rendered 1 image to shot.png");
  EXPECT_TRUE(exists(at("shot.png")));
}

TEST_F(WorkspaceTest, ClearingTheCamerasPlaceFramesTheScene) {
  Workspace& workspace = start();
  const Camera before = workspace.camera();
  workspace.edit("Camera", [](Scene& scene, NodePath& /*selection*/) { scene.camera.position.reset(); });
  ASSERT_FALSE(workspace.camera().is_automatic());
  EXPECT_NE(workspace.camera().position, before.position);
  EXPECT_EQ(workspace.camera().look_at, before.look_at);
}

TEST_F(WorkspaceTest, ANamedCameraThatRendersIsOneCameraAndALensEditKeepsTheFraming) {
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1}, "camera": "wide",
    "cameras": {"wide": {"position": [0, 0, 5], "look_at": [0, 0, 0]}}})");
  view_next_camera(workspace);
  workspace.navigate([](const Camera& camera) { return orbit(camera, {20, 10}); });
  Camera view = workspace.camera();
  NamedCamera wide = workspace.document.scene().cameras.at(0);
  view.aperture = wide.camera.aperture = 0.25f;
  edit_camera(workspace, "Camera", wide);
  EXPECT_EQ(workspace.document.scene().camera, wide.camera);
  EXPECT_EQ(workspace.document.scene().cameras.at(0), wide);
  EXPECT_EQ(workspace.camera(), view);
}

TEST(Lens, AnAutomaticValueKeepsItsNumber) {
  const Camera before{.position = Vec3(0, 0, 5), .look_at = Vec3(0), .fov = 90, .aperture = 0.003f};
  Camera edited = before;
  edited.focal_length = edited.f_stop = edited.focus_distance = 1;
  keep_automatic_values(before, edited, 1.5);
  EXPECT_FLOAT_EQ(edited.focal_length.value(), 12);
  EXPECT_FLOAT_EQ(edited.f_stop.value(), 2);
  EXPECT_EQ(edited.focus_distance, 5);
}

TEST_F(WorkspaceTest, NavigatingMovesTheCameraOnlyWhenAskedTo) {
  Workspace& workspace = start();
  const Camera before = workspace.camera();
  view_from(workspace, Side::top);
  toggle_camera_lock(workspace);
  EXPECT_EQ(workspace.camera(), before) << "the view goes back to the camera, and the camera does not jump";

  expect_one_step([&] {
    for (int step = 0; step < 2; ++step) workspace.navigate([](const Camera& camera) { return dolly(camera, 2); });
  });
  EXPECT_EQ(workspace.document.scene().camera.position, Vec3(0, 0, 24));
  EXPECT_FALSE(workspace.viewpoint.is_free());

  expect_one_step([&] { add_view_to_cameras(workspace); });
  view_from(workspace, Side::right);
  EXPECT_LT(length(workspace.document.scene().cameras.at(1).camera.position.value() - Vec3(24, 0, 0)), 1e-4);
  EXPECT_EQ(workspace.document.scene().camera.position, Vec3(0, 0, 24));
}

TEST_F(WorkspaceTest, AClickFocusesOnTheSurfaceUnderIt) {
  Workspace& workspace = start();
  focus_at(workspace, {0.01f, 0.01f});
  await_notice("nothing there");
  expect_one_step([&] {
    focus_at(workspace, {0.5f, 0.5f});
    await_notice("Focused");
  });
  EXPECT_NEAR(focus_distance_of(workspace.camera()), 5, 1e-3);
}

}  // namespace
}  // namespace twinray::viewer
