#include "app/viewer/workspace/camera_actions.h"
#include "app/viewer/workspace_fixture.h"
#include "base/read_file.h"

namespace twinray::viewer {
namespace {

using testing::HasSubstr;

TEST_F(WorkspaceTest, ASavedSceneAndASavedImageHaveTheBitsThatWereShown) {
  Workspace& workspace = start();
  workspace.select_at({0.5f, 0.5f});
  run_until([&] { return !workspace.document.selection().empty(); });
  duplicate_selection(workspace);
  add_node(workspace, {.name = "lamp", .light = PointLight()});
  workspace.navigate([](const Camera& camera) { return orbit(camera, {20, 10}); });
  set_camera_to_view(workspace);
  run_until_finished();

  workspace.file.save();
  workspace.save_image(at("image.exr"));
  await_notice("Saved image.exr");
  run_until([&] { return !workspace.document.is_modified(); });
  const Image& shown = *std::get<HostPixels>(workspace.rendering.frame()->primary.pixels);
  EXPECT_EQ(count_differing_pixels(shown, read_image(at("image.exr"))), 0);
  EXPECT_EQ(count_differing_pixels(shown, test::render(load_scene(at("scene.json")).scene, Device::cpu)), 0);
  EXPECT_EQ(workspace.rendering.uploads().back().cause, "Set the camera");
}

TEST_F(WorkspaceTest, AFailedImageCancelsClosingToo) {
  Workspace& workspace = start();
  workspace.save_image(at("missing/image.png"));
  workspace.quit();
  await_notice("The image was not saved");
  EXPECT_EQ(workspace.exit_status(), std::nullopt);
}

TEST_F(WorkspaceTest, BadEditsAreExplainedAndCanBeUndone) {
  Workspace& workspace = start();
  workspace.edit("Aim", [](Scene& scene, NodePath&) { scene.camera.look_at = scene.camera.position; });
  EXPECT_THAT(await_notice("Not changed"), HasSubstr("look_at"));

  workspace.edit("Add", [](Scene& scene, NodePath&) {
    scene.add_node({.name = "giant", .transform = Pose{.scale = Vec3(1e9f)}, .shape = Sphere{10}});
  });
  EXPECT_THAT(await_notice("cannot be rendered"), HasSubstr("giant"));
  workspace.file.save();
  await_notice("Not saved");
  EXPECT_EQ(read_file(at("scene.json")), test::ball_and_box_json());
  EXPECT_FALSE(exists(at("scene.json.bak")));

  workspace.document.undo();
  run_until_finished();
  EXPECT_TRUE(std::ranges::none_of(workspace.notices.all(), [](const Notice& notice) {
    return notice.text.find("cannot be rendered") != std::string::npos && notice.seconds_left() > 0;
  }));
}

TEST_F(WorkspaceTest, UntickingTheSkyBringsTheImageBack) {
  copy(test::source_folder() / "tests/scenes/import/quarters.png", at("sky.png"));
  Workspace& workspace =
      start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1}, "environment": {"image": "sky.png"}})");
  const Environment before = workspace.document.scene().environment;
  for (const bool is_ticked : {true, false}) {
    Environment edited = workspace.document.scene().environment;
    edited.sky = is_ticked ? std::optional(Sky()) : std::nullopt;
    edit_environment(workspace, "Sky", edited, "sky");
    EXPECT_EQ(workspace.document.scene().environment.sky.has_value(), is_ticked);
  }
  EXPECT_EQ(workspace.document.scene().environment, before);
}

TEST_F(WorkspaceTest, AskingForAMissingGpuSaysWhyAndStaysOnTheCpu) {
  const std::optional<std::string> problem = find_gpu_problem();
  if (!problem) GTEST_SKIP() << "the GPU works";
  Workspace& workspace = start();
  switch_device(workspace);
  EXPECT_THAT(await_notice("cannot"), HasSubstr(*problem));
  run_until_finished();
  EXPECT_EQ(workspace.rendering.device(), Device::cpu);
}

TEST_F(WorkspaceTest, CopyingThroughTheHostIsMentionedOnce) {
  Workspace& workspace = start();
  workspace.rendering.disable_interop("first");
  workspace.rendering.disable_interop("second");
  run_until_finished();
  EXPECT_FALSE(workspace.rendering.frame()->request.leaves_frames_on_gpu);
  EXPECT_THAT(workspace.notices.all().back().text, HasSubstr("through the host: first"));
}

}  // namespace
}  // namespace twinray::viewer
