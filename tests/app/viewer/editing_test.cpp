#include <gmock/gmock.h>

#include "app/viewer/edit/alternatives.h"
#include "app/viewer/edit/document.h"
#include "app/viewer/edit/operations.h"
#include "app/viewer/edit/scene_queries.h"
#include "base/error.h"
#include "scene/query/placement.h"
#include "support/scenes.h"

namespace twinray::viewer {
namespace {

using testing::IsEmpty;

Scene furnished_room() {
  return test::scene_from(R"({
    "materials": {"oak": {"color": [0.5, 0.3, 0.1]}, "steel": {"type": "conductor"}},
    "prototypes": {"chair": {"children": [
      {"name": "seat", "shape": {"type": "box"}, "material": "oak"},
      {"name": "knob", "shape": {"type": "sphere"}, "translate": [0, 2, 0]},
      {"name": "glow", "light": {}, "translate": [0, 3, 0]}
    ]}},
    "nodes": [
      {"name": "floor", "shape": {"type": "quad"}, "translate": [0.1, 0.2, 0.3]},
      {"name": "corner", "rotate": [0, 90, 0], "scale": 2, "children": [
        {"name": "left", "instance": "chair", "translate": [-3, 0, 0]},
        {"name": "right", "instance": "chair", "material": "steel",
         "matrix": [[1, 0, 0, 3], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}
      ]}
    ]})");
}

NodePath path_of(const Scene& scene, std::initializer_list<std::string_view> names) {
  NodePath path;
  for (const std::string_view name : names) {
    for (const NodeId id : nodes_below(scene.node(path.empty() ? Scene::root : path.back()))) {
      if (scene.node(id).name == name) path.push_back(id);
    }
  }
  EXPECT_EQ(path.size(), names.size());
  return path;
}

Document::Change move_by(DVec3 offset) {
  return [offset](Scene& scene, const NodePath& selection) {
    Node node = scene.node(selection.back());
    node.transform = translated_transform(scene, selection, offset);
    scene.set_node(selection.back(), node);
  };
}

class Editing : public testing::Test {
 protected:
  Editing() { document.select(floor); }

  Vec3 floor_position() const { return std::get<Pose>(document.scene().node(floor.back()).transform).translate; }

  Scene scene = furnished_room();
  const NodePath floor = path_of(scene, {"floor"});
  const NodePath left_seat = path_of(scene, {"corner", "left", "chair", "seat"});
  const NodePath right = path_of(scene, {"corner", "right"});
  const NodePath right_seat = path_of(scene, {"corner", "right", "chair", "seat"});
  Document document{scene};
};

TEST_F(Editing, UndoBringsBackTheStoredValuesWhereAnInverseWouldRound) {
  document.edit("Move", move_by({1e8, 0, 0}));
  const Vec3 far = floor_position();
  EXPECT_NE(far.x - 1e8f, 0.1f);
  EXPECT_TRUE(document.is_modified());

  document.undo();
  EXPECT_EQ(floor_position(), Vec3(0.1f, 0.2f, 0.3f));
  EXPECT_FALSE(document.is_modified());
  EXPECT_EQ(document.last_action(), "Undo Move");
  document.redo();
  EXPECT_EQ(floor_position(), far);
  EXPECT_FALSE(document.can_redo());
}

TEST_F(Editing, ADragIsOneStepAndCanBeCancelled) {
  for (int step = 0; step < 3; ++step) document.edit("Move", move_by({0, 1, 0}));
  document.close_step();
  const Vec3 after_drag = floor_position();
  document.edit("Move", move_by({5, 0, 0}));
  document.cancel_step();
  EXPECT_EQ(floor_position(), after_drag);
  EXPECT_FALSE(document.can_redo());

  document.cancel_step();
  EXPECT_EQ(floor_position(), after_drag) << "a closed step cannot be cancelled";
  document.undo();
  EXPECT_FALSE(document.can_undo());

  document.edit("Move", move_by({5, 0, 0}));
  document.cancel_step();
  document.redo();
  EXPECT_EQ(floor_position(), after_drag) << "a cancelled step leaves what could be redone";
}

TEST_F(Editing, ARefusedEditLeavesNoTrace) {
  EXPECT_THROW(document.edit("Move", move_by({1e12, 0, 0})), InputError);
  EXPECT_THROW(document.edit("Zoom", [](Scene& edited, NodePath&) { edited.camera.fov = 0; }), InputError);
  EXPECT_FALSE(document.is_modified());
  EXPECT_FALSE(document.can_undo());
}

TEST_F(Editing, TheHistoryIsBoundedAndKnowsWhatWasSaved) {
  for (size_t step = 0; step < Document::max_steps + 10; ++step) {
    document.edit("Move", move_by({1, 0, 0}));
    document.close_step();
  }
  document.mark_saved(document.version());
  EXPECT_FALSE(document.is_modified());
  size_t undone = 0;
  for (; document.can_undo(); ++undone) document.undo();
  EXPECT_EQ(undone, Document::max_steps);
  EXPECT_TRUE(document.is_modified());
}

TEST_F(Editing, UndoingADeletionSelectsTheNodeAgain) {
  document.edit("Delete", [](Scene& edited, const NodePath& selection) { remove(edited, selection); });
  EXPECT_THAT(document.selection(), IsEmpty());
  EXPECT_EQ(place(document.scene()).shapes.size(), 4);
  document.undo();
  EXPECT_EQ(document.selection(), floor);
  EXPECT_EQ(place(document.scene()).shapes.size(), 5);
}

TEST_F(Editing, EveryPlacedShapeHasItsPathTransformAndMaterial) {
  const Placements placements = place(scene);
  for (size_t index = 0; index < placements.shapes.size(); ++index) {
    const NodePath path = path_to_shape(scene, index);
    ASSERT_TRUE(is_valid_path(scene, path));
    EXPECT_EQ(path.back(), placements.shapes[index].node);
    EXPECT_EQ(world_from_node(scene, path), placements.shapes[index].world_from_shape);
    EXPECT_EQ(material_at(scene, path), placements.shapes[index].material);
  }
  EXPECT_THAT(path_to_shape(scene, placements.shapes.size()), IsEmpty());
}

TEST_F(Editing, AClickTakesTheInstanceAndTheNextOneItsPart) {
  EXPECT_EQ(selection_for_click(scene, floor, floor), floor);
  EXPECT_EQ(selection_for_click(scene, right_seat, {}), right);
  EXPECT_EQ(selection_for_click(scene, right_seat, left_seat), right);
  EXPECT_EQ(selection_for_click(scene, right_seat, right), right_seat);
  EXPECT_EQ(selection_for_click(scene, right_seat, right_seat), right);
  EXPECT_TRUE(is_shared(scene, right_seat));
  EXPECT_FALSE(is_shared(scene, right));
}

TEST_F(Editing, GeometryAndLightsAreFoundForEachInstance) {
  const SubtreeGeometry geometry = subtree_geometry(scene, right, 100);
  EXPECT_EQ(geometry.shapes.size(), 2);
  EXPECT_EQ(geometry.bounds, (Bounds{{-2, -1, -8}, {2, 6, -4}}));
  EXPECT_THAT(subtree_geometry(scene, right, 1).shapes, IsEmpty());

  const std::vector<LightMarker> lights = find_lights(scene, 100);
  ASSERT_EQ(lights.size(), 2);
  EXPECT_EQ(lights[1].path, path_of(scene, {"corner", "right", "chair", "glow"}));
  EXPECT_EQ(lights[1].position, DVec3(0, 6, -6));
  EXPECT_EQ(find_lights(scene, 1).size(), 1);
}

TEST_F(Editing, AMoveIsInTheWorldAndKeepsAMatrixAMatrix) {
  NodePath selection = right;
  move_by({1, 2, 4})(scene, selection);
  EXPECT_EQ(world_from_node(scene, right).translation, DVec3(1, 2, -2));
  EXPECT_TRUE(std::holds_alternative<glm::mat4>(scene.node(right.back()).transform));
}

TEST_F(Editing, ADuplicateHasItsOwnChildrenAndSharesPrototypes) {
  const NodePath corner = path_of(scene, {"corner"});
  const NodePath copy = duplicate(scene, corner);
  EXPECT_EQ(label_of(scene, copy.back()), "corner.001");
  EXPECT_EQ(label_of(scene, duplicate(scene, copy).back()), "corner.002");

  const NodePath copied_right = path_of(scene, {"corner.001", "right"});
  EXPECT_NE(copied_right.back(), right.back());
  EXPECT_EQ(scene.node(copied_right.back()), scene.node(right.back()));
  EXPECT_EQ(place(scene).shapes.size(), 13);
}

TEST_F(Editing, DeletingTheTopOfAPrototypeDeletesOnlyThatInstance) {
  remove(scene, path_of(scene, {"corner", "right", "chair"}));
  EXPECT_FALSE(is_valid_path(scene, right));
  EXPECT_TRUE(is_valid_path(scene, left_seat));
}

TEST_F(Editing, EveryKindOfNodeCanBeAddedUnderANewName) {
  std::vector<std::string> names;
  for (const Node& node : node_templates()) {
    add_at(scene, node, {1, 2, 3}, 0.3);
    const NodePath second = add_at(scene, node, {1, 2, 3}, 0.3);
    names.push_back(label_of(scene, second.back()));
    EXPECT_EQ(scene.node(second.back()).transform, Transform(Pose{{1, 2, 3}, Vec3(0), Vec3(node.shape ? 0.2f : 1)}));
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"sphere.001", "quad.001", "box.001", "point light.001", "sun light.001"}));
}

TEST_F(Editing, ANewMaterialStartsAsACopy) {
  const Material oak = scene.material(*material_at(scene, left_seat));
  give_own_material(scene, left_seat);
  const Material& copy = scene.material(*material_at(scene, left_seat));
  EXPECT_EQ(copy.name, "oak.001");
  EXPECT_EQ(copy.bsdf_params, oak.bsdf_params);
}

TEST(Alternatives, AChangeOfTypeKeepsLikeFields) {
  EXPECT_EQ(copy_matching_fields(Dielectric(), Diffuse{Rgb(1, 0, 0)}), (Dielectric{.color = Rgb(1, 0, 0)}));
  EXPECT_EQ(copy_matching_fields(Box(), Quad{{2, 3}}), Box()) << "the sizes have other types";
}

TEST(PoseOfAMatrix, GivesTheSameTransformUnlessItShears) {
  for (const Pose& pose : {Pose{{1, 2, 3}, {10, -70, 160}, {1, 2, 3}}, Pose{{}, {25, 90, 40}, {-2, 1, 1}},
                           Pose{{}, {25, -90, 40}, {1, 1, -1}}}) {
    const glm::mat4 matrix(to_affine(pose).to_matrix());
    const glm::mat4 again(to_affine(pose_of(matrix).value()).to_matrix());
    for (int column = 0; column < 4; ++column) EXPECT_LT(glm::distance(again[column], matrix[column]), 1e-5);
  }
  glm::mat4 sheared(1);
  sheared[1].x = 0.5f;
  EXPECT_EQ(pose_of(sheared), std::nullopt);
  EXPECT_EQ(pose_of(glm::mat4(Affine::scaling({1, 0, 1}).to_matrix())), std::nullopt);
}

}  // namespace
}  // namespace twinray::viewer
