#include <gmock/gmock.h>

#include <semaphore>

#include "app/viewer/ball_and_box.h"
#include "app/viewer/edit/assembly.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/workspace/actions.h"
#include "app/viewer/workspace/folder.h"
#include "base/error.h"
#include "base/image/identity.h"
#include "base/read_file.h"
#include "scene/query/subject.h"
#include "scene/query/turntable.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray::viewer {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A workspace on scene.json, with the test as its UI thread.
class WorkspaceTest : public testing::Test {
 protected:
  WorkspaceTest() { options_.device = Device::cpu; }

  Workspace& start(const std::string& name = "scene.json", const std::string& text = test::ball_and_box_json()) {
    options_.scene.path = folder.write(name, text);
    options_.quiet = true;
    workspace_.emplace(options_, [this] { wakes_.release(); });
    run_until_finished();
    return *workspace_;
  }

  void run_until(const std::function<bool()>& condition) {
    for (workspace_->send(); !condition(); workspace_->send()) {
      if (!wakes_.try_acquire_for(std::chrono::minutes(2))) throw std::runtime_error("the workspace went to sleep");
      workspace_->receive();
    }
  }

  void run_until_finished() {
    run_until([&] { return workspace_->rendering.is_up_to_date() && workspace_->rendering.frame()->is_final; });
  }

  /// Returns the first notice since the last call that has the text.
  std::string await_notice(const std::string& text) {
    const auto& notices = workspace_->notices.all();
    run_until([&] {
      while (notices_seen_ < notices.size()) {
        if (notices[notices_seen_++].text.find(text) != std::string::npos) return true;
      }
      return false;
    });
    return notices[notices_seen_ - 1].text;
  }

  /// Waits for a question that has this answer.
  void answer(const std::string& label) {
    Prompts& prompts = workspace_->prompts;
    run_until([&] { return !prompts.questions.empty(); });
    const auto& answers = prompts.questions.front().answers;
    prompts.answer(std::ranges::find(answers, label, &Question::Answer::label) - answers.begin());
  }

  void edit() { step_exposure(*workspace_, 2); }
  float sky() const { return workspace_->document.scene().environment.color.x; }
  fs::path at(const std::string& name) const { return folder.path() / name; }
  float saved_exposure(const std::string& name) const { return load_scene(at(name)).scene.display.exposure; }
  Options& options() { return options_; }

  test::TemporaryFolder folder;

 private:
  Options options_;
  std::counting_semaphore<> wakes_{0};
  std::optional<Workspace> workspace_;
  size_t notices_seen_ = 0;
};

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

TEST_F(WorkspaceTest, ClearingTheCamerasPlaceFramesTheScene) {
  Workspace& workspace = start();
  const Camera before = workspace.camera();
  workspace.edit("Camera", [](Scene& scene, NodePath& /*selection*/) { scene.camera.position.reset(); });
  ASSERT_FALSE(workspace.camera().is_automatic());
  EXPECT_NE(workspace.camera().position, before.position);
  EXPECT_EQ(workspace.camera().look_at, before.look_at);
}

TEST_F(WorkspaceTest, TheFirstSaveKeepsTheTextThatWasThere) {
  Workspace& workspace = start();
  folder.write("scene.json.bak", "older");
  for (int round = 0; round < 2; ++round) {
    edit();
    workspace.file.save();
    await_notice("Saved");
  }
  EXPECT_EQ(saved_exposure("scene.json"), 2);
  EXPECT_EQ(read_file(at("scene.json.bak")), "older");
  EXPECT_EQ(read_file(at("scene.json.bak2")), test::ball_and_box_json());
  EXPECT_FALSE(exists(at("scene.json.bak3")));
  EXPECT_TRUE(workspace.document.can_undo()) << "its own writing is no reason to reload";
}

TEST_F(WorkspaceTest, AnotherFormatIsSavedUnderANewNameAfterAsking) {
  const std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  options().scene = {.size = ImageSize{8, 8}, .spp = 1};
  Workspace& workspace = start("model.obj", text);
  folder.write("taken.json", "mine");
  edit();
  workspace.file.save();
  EXPECT_EQ(workspace.prompts.file_question.value().suggestion, at("model.json"));
  workspace.prompts.answer_with_file(at("taken.json"));
  answer("Cancel");
  workspace.prompts.answer_with_file(at("new"));
  await_notice("Saved new.json");

  EXPECT_EQ(saved_exposure("new.json"), 1);
  EXPECT_EQ(read_file(at("model.obj")), text);
  EXPECT_EQ(read_file(at("taken.json")), "mine");
}

TEST_F(WorkspaceTest, AFileThatGaveWarningsIsOverwrittenOnlyWithConsent) {
  const std::string text = R"({"render": {"width": 8, "height": 8}, "nodes": [{"shape": {}, "scale": 0}]})";
  Workspace& workspace = start("scene.json", text);
  edit();
  workspace.file.save();
  EXPECT_THAT(workspace.prompts.questions.at(0).text, HasSubstr("dropped or approximated"));
  answer("Cancel");
  EXPECT_EQ(read_file(at("scene.json")), text);
  workspace.file.save();
  answer("Overwrite");
  await_notice("Saved");
  EXPECT_EQ(saved_exposure("scene.json"), 1);
}

TEST_F(WorkspaceTest, AHalfSavedFileLeavesTheLastGoodScene) {
  Workspace& workspace = start();
  workspace.navigate([](const Camera& camera) { return dolly(camera, 2); });
  const Camera view = workspace.camera();
  folder.write("scene.json", test::ball_and_box_json(0.25).substr(0, 200));
  EXPECT_THAT(await_notice("last good scene stays"), HasSubstr("scene.json:"));
  EXPECT_EQ(sky(), 0.5f);

  workspace.file.save();
  EXPECT_THAT(workspace.prompts.questions.at(0).text, HasSubstr("changes on disk"));
  answer("Cancel");

  rename(folder.write("scene.json.new", test::ball_and_box_json(0.25)), at("scene.json"));
  await_notice("Reloaded");
  EXPECT_EQ(sky(), 0.25f);
  EXPECT_EQ(workspace.camera(), view);
}

TEST_F(WorkspaceTest, AChangeToAnIncludedFileReloads) {
  folder.write("parts/mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  Workspace& workspace =
      start("scene.json", R"({"render": {"width": 8, "height": 8}, "nodes": [{"file": "parts/mesh.obj"}]})");
  folder.write("parts/mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n");
  await_notice("Reloaded");
  EXPECT_EQ(summarize(workspace.document.scene()).triangles, 2);
}

TEST_F(WorkspaceTest, AChangeOnDiskDoesNotReplaceEditsUnasked) {
  Workspace& workspace = start();
  edit();
  folder.write("scene.json", test::ball_and_box_json(0.25));
  answer("Keep my edits");
  EXPECT_EQ(sky(), 0.5f);
  EXPECT_TRUE(workspace.document.is_modified());

  folder.write("scene.json", test::ball_and_box_json(0.125));
  answer("Reload");
  await_notice("Reloaded");
  EXPECT_EQ(sky(), 0.125f);
  EXPECT_FALSE(workspace.document.is_modified());
}

TEST_F(WorkspaceTest, OpeningProtectsEditsEvenThoseMadeWhileItLoads) {
  Workspace& workspace = start();
  take_dropped_file(workspace, folder.write("broken.json", "{"));
  EXPECT_THAT(await_notice("Not opened"), HasSubstr("broken.json:1"));
  EXPECT_EQ(workspace.file.name(), "scene.json");

  take_dropped_file(workspace, folder.write("other.json", test::ball_and_box_json(0.25)));
  edit();
  answer("Save");
  await_notice("Opened other.json");
  EXPECT_EQ(sky(), 0.25f);
  EXPECT_EQ(saved_exposure("scene.json"), 1);
}

TEST_F(WorkspaceTest, AFailedSaveCancelsClosing) {
  Workspace& workspace = start("gone/scene.json");
  edit();
  remove_all(at("gone"));
  workspace.quit();
  answer("Save");
  EXPECT_THAT(await_notice("Not saved"), HasSubstr("gone"));
  EXPECT_EQ(workspace.exit_status(), std::nullopt);
  EXPECT_TRUE(workspace.document.is_modified());

  workspace.quit();
  answer("Don't save");
  EXPECT_EQ(workspace.exit_status(), ExitStatus::done);
}

TEST_F(WorkspaceTest, AFailedImageCancelsClosingToo) {
  Workspace& workspace = start();
  workspace.save_image(at("missing/image.png"));
  workspace.quit();
  await_notice("The image was not saved");
  EXPECT_EQ(workspace.exit_status(), std::nullopt);
}

TEST_F(WorkspaceTest, ASignalSavesARecoveryFile) {
  Workspace& workspace = start();
  edit();
  workspace.stop(ExitStatus::terminated);
  run_until([&] { return workspace.exit_status().has_value(); });
  EXPECT_EQ(saved_exposure("scene.recovered.json"), 1);
  EXPECT_EQ(read_file(at("scene.json")), test::ball_and_box_json());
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

TEST_F(WorkspaceTest, FramesCanBeSteppedAndWhatIsAnimatedCannotBeEdited) {
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1, "fps": 2}, "nodes": [
    {"name": "ball", "shape": {"type": "sphere"}, "keyframes": [{"time": 0, "scale": 1}, {"time": 1, "scale": 3}]}]})");
  const NodeId ball = workspace.document.scene().node(Scene::root).children.at(0);
  const auto pose = [&] { return std::get<Pose>(workspace.document.scene().node(ball).transform); };
  const auto set_pose = [&](const Pose& wanted) {
    workspace.edit("Pose", [&](Scene& scene, NodePath& /*selection*/) {
      Node node = scene.node(ball);
      node.transform = wanted;
      scene.set_node(ball, node);
    });
  };
  step_frame(workspace, 1);
  EXPECT_EQ(pose().scale, Vec3(2));
  set_pose({.translate = {1, 0, 0}, .scale = Vec3(2)});
  EXPECT_EQ(pose().translate.x, 1);
  set_pose({.scale = Vec3(5)});
  EXPECT_THAT(await_notice("Not changed"), HasSubstr("the animation of ball sets that"));
  EXPECT_EQ(pose().scale, Vec3(2));
}

TEST_F(WorkspaceTest, ASavedSceneNamesItsFilesAndFollowsThem) {
  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  folder.write("chair.obj", triangle);
  fs::copy(test::source_folder() / "tests/scenes/import/quarters.png", at("wood.png"));
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1},
    "materials": {"wood": {"color": {"image": "wood.png"}}}, "nodes": [{"file": "chair.obj", "material": "wood"}]})");
  edit();
  workspace.file.save();
  await_notice("Saved scene.json");
  EXPECT_THAT(read_file(at("scene.json")), testing::AllOf(HasSubstr(R"("chair.obj")"), HasSubstr(R"("wood.png")")));
  EXPECT_FALSE(exists(at("scene.assets")));

  folder.write("chair.obj", triangle + "f 3 2 1\nv 0 0 1\nf 1 2 4\n");
  await_notice("Reloaded");

  workspace.file.ask_to_pack();
  workspace.prompts.file_question.value().on_answer(at("packed.json"));
  await_notice("Packed");
  remove(at("chair.obj"));
  remove(at("wood.png"));
  EXPECT_THAT(load_scene(at("packed.json")).warnings, testing::IsEmpty());
}

TEST_F(WorkspaceTest, AReloadKeepsTheHistory) {
  Workspace& workspace = start();
  edit();
  folder.write("scene.json", test::ball_and_box_json(0.25));
  answer("Reload");
  await_notice("Reloaded");
  EXPECT_FALSE(workspace.document.is_modified());
  workspace.document.undo();
  EXPECT_EQ(Vec2(sky(), workspace.document.scene().display.exposure), Vec2(0.5f, 1));
  workspace.document.undo();
  EXPECT_EQ(workspace.document.scene().display.exposure, 0);
}

TEST_F(WorkspaceTest, SettingTheCameraNeverErasesItsKeyframes) {
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1}, "camera": {
    "look_at": [0, 0, 0], "keyframes": [{"time": 0, "position": [0, 0, 5]}, {"time": 1, "position": [5, 0, 0]}]}})");
  workspace.navigate([](const Camera& camera) { return orbit(camera, {20, 10}); });
  set_camera_to_view(workspace);
  await_notice("the scene camera is animated");
  EXPECT_FALSE(workspace.document.is_modified());
  EXPECT_TRUE(workspace.viewpoint.is_free());
}

TEST_F(WorkspaceTest, ANamedCameraThatRendersIsOneCameraAndALensEditKeepsTheFraming) {
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1}, "camera": "wide",
    "cameras": {"wide": {"position": [0, 0, 5], "look_at": [0, 0, 0]}}})");
  view_next_camera(workspace);
  workspace.navigate([](const Camera& camera) { return orbit(camera, {20, 10}); });
  Camera view = workspace.camera();
  NamedCamera wide = workspace.document.scene().cameras.at(0);
  view.aperture = wide.camera.aperture = 0.25f;
  edit_camera(workspace, "Camera", wide, "aperture");
  EXPECT_EQ(workspace.document.scene().camera, wide.camera);
  EXPECT_EQ(workspace.document.scene().cameras.at(0), wide);
  EXPECT_EQ(workspace.camera(), view);
}

TEST_F(WorkspaceTest, UntickingTheSkyBringsTheImageBack) {
  fs::copy(test::source_folder() / "tests/scenes/import/quarters.png", at("sky.png"));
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

TEST(Folder, ListsFoldersThenMatchingFiles) {
  const test::TemporaryFolder folder;
  for (const char* name : {"b.JSON", "A.json", "c.txt", ".hidden.json", "z/inner.json"}) folder.write(name, "{}");
  std::vector<std::string> names;
  for (const FolderEntry& entry : list_folder(folder.path(), std::array{std::string(".json")}))
    names.push_back(entry.name);
  EXPECT_THAT(names, testing::ElementsAre("z", "A.json", "b.JSON"));
  EXPECT_THROW(list_folder(folder.path() / "missing", {}), InputError);

  EXPECT_EQ(resolve_typed("/a/b", "../c/"), "/a/c");
  EXPECT_EQ(resolve_typed("/a/b", "/d.json"), "/d.json");
}

constexpr const char* wedge_obj = "v 0 1 0\nv 1 1 0\nv 0 2 0\nv 0 1 1\nf 1 2 3\nf 1 4 2\n";

TEST_F(WorkspaceTest, AssemblesASceneThatSavesWithItsBits) {
  Workspace& workspace = start();
  Document& document = workspace.document;
  workspace.file.start_new();
  await_notice("new scene");
  take_dropped_file(workspace, folder.write("a \"wedge\".obj", wedge_obj));
  answer("Import");
  await_notice("Imported");
  drop_selection_to_ground(workspace);
  EXPECT_EQ(subject_of(document.scene()).lower.y, 0);

  const NodePath first = document.selection();
  duplicate_selection(workspace);
  make_selection_unique(workspace);
  const NodePath second = document.selection();
  EXPECT_NE(document.scene().node(first[0]).instance, document.scene().node(second[0]).instance);
  workspace.edit("Turn", [](Scene& scene, const NodePath& selection) {
    Node node = scene.node(selection.back());
    node.transform = transformed(scene, selection, turn_about({1, 0, 0}, {0, 1, 0}, 90));
    scene.set_node(selection.back(), node);
  });
  const Bounds both = subject_of(document.scene());
  reparent_node(workspace, first, second);
  EXPECT_EQ(document.selection(), (NodePath{second[0], first[0]}));
  EXPECT_LT(length(subject_of(document.scene()).size() - both.size()), 1e-5);
  reparent_node(workspace, second, document.selection());
  await_notice("inside itself");

  group_selection(workspace);
  add_softbox_for_selection(workspace);
  write_image(at("photo.png"), Image(2, 2));
  take_dropped_file(workspace, at("photo.png"));
  answer("Background");
  run_until([&] { return document.scene().background.image != nullptr; });

  workspace.file.save();
  workspace.prompts.answer_with_file(at("room.json"));
  await_notice("Saved");
  const auto hash_of = [](Scene scene) {
    scene.settings = {.width = 32, .height = 18, .spp = 2};
    Renderer renderer(Device::cpu);
    renderer.update(scene);
    renderer.render();
    return image_hash(renderer.image());
  };
  const std::string hash = hash_of(document.scene());
  EXPECT_EQ(hash_of(load_scene(at("room.json")).scene), hash);

  size_t steps = 0;
  for (; document.can_undo(); ++steps) document.undo();
  EXPECT_EQ(steps, 9);
  EXPECT_TRUE(document.scene().node(Scene::root).children.empty());
  while (document.can_redo()) document.redo();
  EXPECT_EQ(hash_of(document.scene()), hash);
}

TEST_F(WorkspaceTest, UngroupingKeepsPlacesAndWhatWasInherited) {
  Workspace& workspace =
      start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1}, "materials": {"red": {}},
    "nodes": [{"translate": [1, 2, 3], "scale": 2, "material": "red", "holdout": true, "children": [{"shape": {}, "translate": [1, 0, 0]}]}]})");
  const auto top = [&] { return workspace.document.scene().node(Scene::root).children.at(0); };
  workspace.document.select({top()});
  ungroup_selection(workspace);
  const Node& ball = workspace.document.scene().node(top());
  EXPECT_EQ(ball.transform, Transform(Pose{.translate = {3, 2, 3}, .scale = Vec3(2)}));
  EXPECT_TRUE(ball.material && ball.roles.holdout == true && ball.shape);
}

TEST_F(WorkspaceTest, AUniqueCopyHasMaterialsOfItsOwn) {
  Workspace& workspace = start();
  const Document& document = workspace.document;
  const NodePath ball{document.scene().node(Scene::root).children.at(0)};
  workspace.document.select(ball);
  duplicate_selection(workspace);
  EXPECT_EQ(material_at(document.scene(), document.selection()), material_at(document.scene(), ball));
  make_selection_unique(workspace);
  EXPECT_NE(material_at(document.scene(), document.selection()), material_at(document.scene(), ball));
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

}  // namespace
}  // namespace twinray::viewer
