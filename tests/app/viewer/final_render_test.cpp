#include "app/viewer/sofa.h"
#include "app/viewer/workspace_fixture.h"
#include "base/read_file.h"

namespace twinray::viewer {
namespace {

class FinalRenderTest : public WorkspaceTest {
 protected:
  Workspace& start_with_sofa() {
    folder.write("sofa.gltf", test::sofa_gltf);
    return start("my shot.json",
                 R"({"render": {"width": 16, "height": 8, "spp": 1, "fps": 2}, "environment": {"color": 1},
      "cameras": {"-side": {"position": [6, 1, 1], "look_at": [0, 0, 0]}}, "nodes": [{"file": "sofa.gltf"},
      {"shape": {"type": "sphere"}, "keyframes": [{"time": 0, "scale": 0.2}, {"time": 1, "scale": 1}]}]})");
  }
};

TEST_F(FinalRenderTest, ItHasTheUnsavedEditsAndLeavesTheSceneAlone) {
  Workspace& workspace = start();
  workspace.document.select(top(0));
  delete_selection(workspace);
  const Snapshot scene = workspace.document.snapshot();
  RenderPlan& plan = workspace.render_plan();
  plan.width = 32;
  plan.height = 18;
  plan.spp = 5;
  plan.passes = {Aov::depth};
  workspace.start_final_render();
  await_notice("Rendered 1 image to scene.png and scene.exr");

  EXPECT_EQ(
      count_differing_pixels(read_image(at("scene.exr")), test::render(test::resized(*scene, 32, 18, 5), Device::cpu)),
      0);
  EXPECT_EQ(workspace.document.snapshot(), scene);
  EXPECT_EQ(read_file(at("scene.json")), test::ball_and_box_json());
}

TEST_F(FinalRenderTest, TheCommandQuotesWhatTheUserNamed) {
  Workspace& workspace = start_with_sofa();
  RenderPlan& plan = workspace.render_plan();
  plan.output = "-it's {variant}.png";
  plan.camera = "-side";
  plan.has_all_variants = true;
  plan.frames = RenderPlan::Frames::range;
  plan.first_frame = 1;
  plan.last_frame = 2;
  EXPECT_EQ(plan.command(workspace.document.scene(), Device::gpu, workspace.file.sibling(".json")),
            "render 'my shot.json' --gpu --size 16x8 --spp 1 --camera=-side --all-variants --frames 1:3 "
            "-o './-it'\\''s {variant}.png'");
  workspace.start_final_render();
  await_notice("Rendered 4 images");
}

TEST_F(FinalRenderTest, ItAsksBeforeReplacingAnyFileOfASequence) {
  Workspace& workspace = start_with_sofa();
  workspace.render_plan().frames = RenderPlan::Frames::all;
  for (const char* output : {"a.png", "b/{frame}.png"}) {
    workspace.render_plan().output = output;
    workspace.start_final_render();
    await_notice("Rendered 3 images");
    workspace.start_final_render();
    EXPECT_FALSE(workspace.final_render.is_running());
    answer("Cancel");
  }
}

TEST_F(FinalRenderTest, OnlyWhatTheUserHasNotChosenFollowsTheScene) {
  Workspace& workspace = start();
  workspace.render_plan().spp = 100;
  workspace.edit("Settings", [](Scene& scene, NodePath& /*selection*/) { scene = test::resized(scene, 20, 10, 3); });
  EXPECT_EQ(workspace.render_plan().width, 20);
  EXPECT_EQ(workspace.render_plan().spp, 100);
}

TEST_F(FinalRenderTest, CancellingLeavesNoFileThatLooksFinished) {
  Workspace& workspace = start();
  workspace.render_plan().spp = 1 << 20;
  workspace.start_final_render();
  workspace.quit();
  answer("Stop and quit");
  EXPECT_EQ(workspace.exit_status(), std::nullopt);
  await_notice("cancelled after 0 of 1 image");
  EXPECT_EQ(workspace.exit_status(), ExitStatus::done);
  EXPECT_FALSE(exists(at("scene.png")));
}

TEST_F(FinalRenderTest, AFailureIsExplained) {
  Workspace& workspace = start();
  workspace.render_plan().output = "picture.doc";
  workspace.start_final_render();
  EXPECT_THAT(await_notice("Not rendered"), testing::HasSubstr("picture.doc"));
  EXPECT_FALSE(workspace.final_render.is_running());
}

}  // namespace
}  // namespace twinray::viewer
