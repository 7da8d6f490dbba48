#include "app/viewer/edit/assembly.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/sofa.h"
#include "app/viewer/workspace_fixture.h"
#include "base/image/identity.h"
#include "scene/query/subject.h"
#include "scene/query/turntable.h"

namespace twinray::viewer {
namespace {

using testing::HasSubstr;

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
  workspace.document.select(top(0));
  ungroup_selection(workspace);
  const Node& ball = workspace.document.scene().node(top(0).back());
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

TEST_F(WorkspaceTest, SeveralNodesAreEditedInOneStep) {
  Workspace& workspace = start();
  Document& document = workspace.document;
  const NodePaths both{top(0), top(1)};
  workspace.select_at({0.5f, 0.5f});
  workspace.select_at({0.01f, 0.01f}, true);
  workspace.select_at({0.82f, 0.5f}, true);
  run_until([&] { return document.selected() == both; });

  expect_one_step([&] { drop_selection_to_ground(workspace); });
  EXPECT_NEAR(subject_of(document.scene()).lower.y, 0, 1e-6);
  expect_one_step([&] { group_selection(workspace); });
  EXPECT_EQ(document.scene().node(top(0).back()).children, (std::vector{both[0][0], both[1][0]}));
  expect_one_step([&] { ungroup_selection(workspace); });
  EXPECT_EQ(document.selected(), both);
  expect_one_step([&] { duplicate_selection(workspace); });
  EXPECT_EQ(document.scene().node(Scene::root).children.size(), 4);
  expect_one_step([&] { toggle_visibility(workspace, document.selected()); });
  expect_one_step([&] { delete_selection(workspace); });
  select_everything(workspace);
  EXPECT_EQ(document.selected(), both);
  document.toggle(both[1]);
  EXPECT_EQ(document.selection(), both[0]);
}

TEST_F(WorkspaceTest, AGroupThatIsSelectedWithItsChildIsCopiedOnce) {
  Workspace& workspace = start();
  const NodeId ball = top(0).back();
  workspace.document.select(top(0));
  group_selection(workspace);
  workspace.document.toggle(extended(top(0), ball));
  duplicate_selection(workspace);
  EXPECT_EQ(summarize(workspace.document.scene()).shapes, 3);
}

TEST_F(WorkspaceTest, PuttingOnWhiteAgainReplacesTheFloor) {
  Workspace& workspace = start();
  for (int round = 0; round < 2; ++round) expect_one_step([&] { put_scene_on_white(workspace); });
  const Scene& scene = workspace.document.scene();
  EXPECT_EQ(std::ranges::count_if(scene.nodes(), [](const Node& node) { return node.roles.shadow_catcher == true; }),
            1);
  EXPECT_EQ(scene.background.color, Rgb(1));
}

TEST_F(WorkspaceTest, AFinishKeepsTheColourAndEveryPresetSaves) {
  Workspace& workspace = start();
  const Document& document = workspace.document;
  workspace.document.select(top(1));
  const auto material = [&] { return document.scene().material(material_at(document.scene(), top(1)).value()); };
  for (const MaterialPreset& preset : material_presets()) {
    expect_one_step([&] { apply_preset_to_selection(workspace, preset); });
    if (preset.keeps_color) {
      EXPECT_EQ(std::get<Principled>(material().bsdf_params).color.value, Rgb(0, 0, 1));
    } else {
      EXPECT_EQ(material().bsdf_params, preset.material.bsdf_params);
    }
    workspace.file.save();
    await_notice("Saved");
    EXPECT_THAT(load_scene(at("scene.json")).scene.materials(), testing::Contains(material()));
  }
}

TEST_F(WorkspaceTest, EachCopyOfAModelShowsItsOwnVariantAndKeepsItsPlace) {
  folder.write("sofa.gltf", test::sofa_gltf);
  Workspace& workspace = start("scene.json", R"({"render": {"width": 8, "height": 8, "spp": 1},
    "nodes": [{"file": "sofa.gltf"}, {"file": "sofa.gltf", "translate": [3, 5, 0]}]})");
  const auto fabric_of = [&](size_t index) {
    const Scene& scene = workspace.document.scene();
    return scene.material(main_material_at(scene, top(index)).value()).name;
  };
  workspace.document.select(top(1));
  drop_selection_to_ground(workspace);
  for (const char* variant : {"Navy is loaded", "Ochre is loaded"}) {
    expect_one_step([&] {
      show_next_variant(workspace);
      await_notice(variant);
    });
  }
  for (int press = 0; press < 2; ++press) show_next_variant(workspace);  // The second does not wait for the first.
  await_notice("Ochre is loaded");
  EXPECT_THAT(fabric_of(0), HasSubstr("grey"));
  EXPECT_THAT(fabric_of(1), HasSubstr("ochre"));
  EXPECT_EQ(workspace.document.selection(), top(1));
  EXPECT_EQ(world_from_node(workspace.document.scene(), top(1)).translation, DVec3(3, 0, 0));
}

}  // namespace
}  // namespace twinray::viewer
