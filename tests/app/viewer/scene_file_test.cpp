#include "app/viewer/edit/navigation.h"
#include "app/viewer/edit/presets.h"
#include "app/viewer/workspace/folder.h"
#include "app/viewer/workspace_fixture.h"
#include "base/error.h"
#include "base/read_file.h"
#include "scene/query/summary.h"

namespace twinray::viewer {
namespace {

using testing::HasSubstr;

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

TEST_F(WorkspaceTest, ASignalSavesARecoveryFile) {
  Workspace& workspace = start();
  edit();
  workspace.stop(ExitStatus::terminated);
  run_until([&] { return workspace.exit_status().has_value(); });
  EXPECT_EQ(saved_exposure("scene.recovered.json"), 1);
  EXPECT_EQ(read_file(at("scene.json")), test::ball_and_box_json());
}

TEST_F(WorkspaceTest, ASavedSceneNamesItsFilesAndFollowsThem) {
  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  folder.write("chair.obj", triangle);
  copy(test::source_folder() / "tests/scenes/import/quarters.png", at("wood.png"));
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

TEST_F(WorkspaceTest, AnImportedFileIsFollowedBeforeTheSceneIsSaved) {
  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  Workspace& workspace = start();
  workspace.file.import(folder.write("chair.obj", triangle));
  await_notice("Imported chair.obj");
  edit();
  const uint64_t triangles = summarize(workspace.document.scene()).triangles;

  folder.write("chair.obj", triangle + "v 0 0 1\nf 1 2 4\n");
  await_notice("What changed on disk is loaded");
  EXPECT_EQ(summarize(workspace.document.scene()).triangles, triangles + 1);
  EXPECT_EQ(workspace.document.scene().display.exposure, 1) << "the edits stay";
  EXPECT_TRUE(workspace.document.is_modified());
}

TEST_F(WorkspaceTest, AFinishKeepsTheColourOfDarkCloth) {
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1},
    "materials": {"navy": {"type": "principled", "color": 0.01, "sheen": [0.05, 0.2, 0.5], "opacity": 0.5}},
    "nodes": [{"shape": {"type": "sphere"}, "material": "navy"}]})");
  for (const auto& [name, member] : {std::pair("Velvet", &Principled::sheen), {"Matte paint", &Principled::color}}) {
    Scene scene = workspace.document.scene();
    const NodePath path{scene.node(Scene::root).children.front()};
    apply_preset(scene, {path},
                 *std::ranges::find(material_presets(), name, [](const auto& each) { return each.material.name; }));
    const Material& finish = scene.material(scene.node(path.back()).material.value());
    EXPECT_EQ((std::get<Principled>(finish.bsdf_params).*member).value, Rgb(0.05f, 0.2f, 0.5f)) << name;
    EXPECT_EQ(finish.opacity.value, 0.5f);
  }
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

TEST_F(WorkspaceTest, PanelsAndRecentFilesAreRememberedAcrossWindows) {
  options().preferences = at("state/twinray/viewer.txt");
  Workspace& workspace = start();
  Preferences other(options().preferences, workspace.notices);
  other.add_recent_file(at("a name with spaces.json"));
  workspace.preferences.panels = {.ui_scale = 1.5f, .sidebar_width = 410, .tree_fraction = 0.5f};
  workspace.preferences.save();

  const Preferences next(options().preferences, workspace.notices);
  EXPECT_EQ(Vec2(next.panels.sidebar_width, next.panels.tree_fraction), Vec2(410, 0.5f));
  EXPECT_EQ(next.panels.ui_scale, 1.5f);
  EXPECT_THAT(next.recent_files(), testing::ElementsAre(at("a name with spaces.json"), at("scene.json")));
  EXPECT_EQ(Preferences(folder.write("damaged", "wide\n"), workspace.notices).panels.sidebar_width,
            PanelSizes().sidebar_width);

  Preferences(at("scene.json/below a file"), workspace.notices).save();
  await_notice("will not be remembered");
}

}  // namespace
}  // namespace twinray::viewer
