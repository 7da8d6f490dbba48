#include "app/session/setup/playback.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/workspace/camera_actions.h"
#include "app/viewer/workspace/keyframe_actions.h"
#include "app/viewer/workspace_fixture.h"

namespace twinray::viewer {
namespace {

TEST_F(WorkspaceTest, ScrubbingIsNoEditAndEditingAKeyedValueSetsAKey) {
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1, "fps": 2}, "nodes": [
    {"name": "ball", "shape": {"type": "sphere"}, "keyframes": [{"time": 0, "scale": 1}, {"time": 1, "scale": 3}]}]})");
  Document& document = workspace.document;
  const NodeId ball = top(0).back();
  const auto scale_at = [&](int frame) {
    workspace.playhead.go_to(frame);
    return std::get<Pose>(document.scene().node(ball).transform).scale.x;
  };
  EXPECT_EQ(scale_at(1), 2);
  EXPECT_FALSE(document.is_modified() || document.can_undo());

  workspace.edit("Pose", [&](Scene& scene, NodePath& /*selection*/) {
    Node node = scene.node(ball);
    node.transform = Pose{.scale = Vec3(5)};
    scene.set_node(ball, node);
  });
  EXPECT_THAT((std::array{scale_at(0), scale_at(1), scale_at(2)}), testing::ElementsAre(1, 5, 3));
  document.undo();
  EXPECT_EQ(workspace.playhead.frame(), 2) << "undoing leaves the time alone";
  EXPECT_EQ(scale_at(1), 2);
  EXPECT_FALSE(document.is_modified());
}

TEST_F(WorkspaceTest, KeysAreSetChangedAndRemoved) {
  Workspace& workspace = start();
  const auto x_at = [&](int frame) {
    workspace.playhead.go_to(frame);
    return world_from_node(workspace.document.scene(), top(0)).translation.x;
  };
  workspace.document.select(top(0));
  expect_one_step([&] { key_selection(workspace); });
  EXPECT_EQ(x_at(8), 0);
  workspace.edit("Move", [](Scene& scene, const NodePath& path) {
    Node node = scene.node(path.back());
    node.transform = translated_transform(scene, path, {4, 0, 0});
    scene.set_node(path.back(), node);
  });
  EXPECT_LT(x_at(2), 0.9) << "it starts gently";
  EXPECT_EQ(present_key(workspace), nullptr);

  EXPECT_EQ(x_at(0), 0);
  expect_one_step([&] { change_keys(workspace, Interpolation::linear); });
  EXPECT_NEAR(x_at(2), 1, 1e-6);
  EXPECT_EQ(x_at(8), 4);
  expect_one_step([&] { change_keys(workspace, std::nullopt); });
  EXPECT_EQ(x_at(8), 0);
}

TEST_F(WorkspaceTest, ACameraIsKeyedAtTheViewAndSettingItErasesNoKey) {
  Workspace& workspace = start();
  expect_one_step([&] { key_camera(workspace); });
  workspace.playhead.go_to(10);
  workspace.navigate([](const Camera& camera) { return dolly(camera, 2); });
  expect_one_step([&] { key_camera(workspace); });
  workspace.playhead.go_to(20);
  workspace.navigate([](const Camera& camera) { return dolly(camera, 2); });
  expect_one_step([&] { set_camera_to_view(workspace); });
  workspace.file.save();
  await_notice("Saved");

  const Scene saved = load_scene(at("scene.json")).scene;
  for (const auto& [frame, z] : {std::pair{0, 6}, {10, 12}, {20, 24}})
    EXPECT_EQ(saved.camera.at(time_of(frame, saved.settings)).position, Vec3(0, 0, z));
}

TEST_F(WorkspaceTest, PlayingShowsLaterFramesUntilAnEdit) {
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1, "fps": 240}, "camera": {
    "look_at": [0, 0, 0], "keyframes": [{"time": 0, "position": [0, 0, 5]}, {"time": 900, "position": [5, 0, 0]}]}})");
  workspace.playhead.play();
  while (workspace.rendering.frame()->request.camera.position == Vec3(0, 0, 5)) {
    workspace.receive();
    workspace.send();
  }
  EXPECT_FALSE(workspace.document.is_modified());
  edit();
  EXPECT_FALSE(workspace.playhead.is_playing());
}

}  // namespace
}  // namespace twinray::viewer
