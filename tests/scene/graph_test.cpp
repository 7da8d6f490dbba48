#include "scene/checks.h"
#include "scene/query/placement.h"
#include "scene/query/summary.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// One good triangle, one with no area and one with a corner that is not a number.
SharedMesh flawed_mesh() {
  return std::make_shared<const Mesh>(MeshData{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {9, NAN, 9}},
                                               .indices = {{0, 1, 2}, {0, 1, 1}, {0, 1, 3}}});
}

TEST(Camera, LooksAlongMinusZWithXToTheRight) {
  Camera camera{.position = Vec3(0, 0, 5), .look_at = Vec3(0), .fov = 90};
  const View view = view_of(camera, 2);
  EXPECT_THAT(view.forward, is_near({0, 0, -1}));
  EXPECT_THAT(view.right, is_near({2, 0, 0}));
  EXPECT_THAT(view.up, is_near({0, 1, 0}));

  camera.mirrored = true;
  EXPECT_THAT(view_of(camera, 2).right, is_near({-2, 0, 0}));
  EXPECT_THAT(view_of(camera, 2).up, is_near({0, 1, 0}));
}

TEST(Camera, FieldOfViewSpansItsAxis) {
  const auto view = [](FovAxis axis, double aspect) {
    return view_of({.position = Vec3(0, 0, 5), .look_at = Vec3(0), .fov = 90, .fov_axis = axis}, aspect);
  };
  EXPECT_NEAR(view(FovAxis::horizontal, 2).right.x, 1, 1e-12);
  EXPECT_NEAR(view(FovAxis::diagonal, 4.0 / 3).up.y, 0.6, 1e-12);
  EXPECT_NEAR(view(FovAxis::smaller, 2).up.y, 1, 1e-12);
  EXPECT_NEAR(view(FovAxis::smaller, 0.5).right.x, 1, 1e-12);
  EXPECT_NEAR(view(FovAxis::larger, 2).right.x, 1, 1e-12);
  EXPECT_NEAR(view(FovAxis::larger, 0.5).up.y, 1, 1e-12);
}

TEST(Camera, FramingShowsEveryCornerOfTheSubject) {
  const Bounds box{{10, -3, 2}, {14, 5, 3}};
  for (const double aspect : {0.25, 1.0, 3.0}) {
    for (const Camera& automatic : {Camera{}, Camera{.up = {0, 0, 1}}, Camera{.look_at = Vec3(0)}}) {
      const View view = view_of(framed(automatic, box, aspect), aspect);
      for (int corner = 0; corner < 8; ++corner) {
        const Vec3 point = box.lower + box.size() * Vec3(corner & 1, corner >> 1 & 1, corner >> 2);
        const DVec3 ray = DVec3(point) - view.position;
        const double depth = glm::dot(ray, view.forward);
        EXPECT_LT(abs(glm::dot(ray, view.right)), depth * glm::dot(view.right, view.right));
        EXPECT_LT(abs(glm::dot(ray, view.up)), depth * glm::dot(view.up, view.up));
      }
    }
  }
}

TEST(Camera, FramingGivesAViewFromTheCentreAndFromStraightAbove) {
  const Bounds box{Vec3(-1), Vec3(1)};
  EXPECT_THAT(view_of(framed({.position = Vec3(0)}, box, 1), 1).forward, is_near({0, 0, -1}));

  const View from_above = view_of(framed({.position = Vec3(0, 5, 0), .fov = 90}, box, 1), 1);
  EXPECT_THAT(from_above.forward, is_near({0, -1, 0}));
  EXPECT_THAT(from_above.right, is_near({1, 0, 0}));
}

TEST(Mesh, CountsUnusableTrianglesAndLeavesThemOutOfItsBounds) {
  const SharedMesh mesh = flawed_mesh();
  EXPECT_EQ(mesh->triangle_count(), 3);
  EXPECT_EQ(mesh->unusable_count(), 2);
  EXPECT_EQ(mesh->bounds(), (Bounds{{0, 0, 0}, {1, 1, 0}}));
}

TEST(Mesh, RefusesArraysThatDoNotMatch) {
  const auto error = [](const MeshData& data) { return error_from([&] { return Mesh(data); }); };
  EXPECT_EQ(error({.positions = {Vec3(0)}, .indices = {{0, 0, 1}}}),
            "triangle 0 names vertex 1, but the mesh has 1 vertices");
  EXPECT_EQ(error({.positions = {Vec3(0)}, .uvs = {Vec2(0), Vec2(0)}}), "the mesh has 2 uvs for 1 positions");
}

TEST(Mesh, QuadFacesUpAndBoxFacesOut) {
  for (uint32_t i = 0; i < 2; ++i) EXPECT_EQ(unit_quad()->triangle(i).area_normal(), Vec3(0, 1, 0));
  ASSERT_EQ(unit_box()->triangle_count(), 12);
  for (uint32_t i = 0; i < 12; ++i) {
    const Triangle triangle = unit_box()->triangle(i);
    EXPECT_EQ(dot(triangle.area_normal(), triangle.a), 0.5f);
  }
}

TEST(Placement, ScalesThenRotatesAboutXYZThenTranslatesThenAppliesTheParent) {
  Scene scene;
  const NodeId parent = scene.add_node({.transform = Pose{.scale = Vec3(10)}});
  scene.add_node({.transform = Pose{{100, 0, 0}, {90, 90, 90}, {1, 2, 3}}, .shape = Sphere{}}, parent);
  EXPECT_EQ(place(scene).shapes.at(0).world_from_shape.point({1, 1, 1}), Vec3(1030, 20, -10));
}

TEST(Placement, ChildrenInheritAMaterialAndInstancesHaveTheirsReplaced) {
  Scene scene;
  const MaterialId outer = scene.add_material({});
  const MaterialId inner = scene.add_material({});
  const NodeId prototype = scene.add_prototype({.shape = Sphere{}, .material = inner});
  const NodeId parent = scene.add_node({.material = outer});
  scene.add_node({.shape = Sphere{}}, parent);
  scene.add_node({.instance = prototype}, parent);
  scene.add_node({.material = outer, .instance = prototype});
  scene.add_node({.shape = Sphere{}});

  std::vector<std::optional<MaterialId>> materials;
  for (const PlacedShape& shape : place(scene).shapes) materials.push_back(shape.material);
  EXPECT_THAT(materials, ElementsAre(outer, inner, outer, std::nullopt));
}

TEST(Placement, HidingKeepsAShapesIndexAndRemovesLights) {
  Scene scene;
  const NodeId hidden = scene.add_node({.visible = false});
  scene.add_node({.shape = Sphere{5}, .light = PointLight{}}, hidden);
  scene.add_node({.shape = Box{}});

  const Placements placements = place(scene);
  ASSERT_EQ(placements.shapes.size(), 2);
  EXPECT_FALSE(placements.shapes[0].is_drawn());
  EXPECT_TRUE(placements.lights.empty());
  EXPECT_EQ(bounds_of(placements), (Bounds{Vec3(-0.5f), Vec3(0.5f)}));
}

TEST(Placement, NestingStopsAtItsLimit) {
  Scene scene;
  NodeId last = Scene::root;
  for (uint32_t level = 0; level < limits::nesting; ++level) last = scene.add_node({}, last);
  EXPECT_NO_THROW(place(scene));
  for (int level = 0; level < 100'000; ++level) last = scene.add_node({}, last);
  EXPECT_THAT(error_from([&] { place(scene); }), HasSubstr("limit of 256 levels"));
}

TEST(Placement, RefusesCyclesExponentialInstancingAndFarAwayShapes) {
  Scene cyclic;
  const NodeId loop = cyclic.add_node({});
  cyclic.set_node(loop, {.name = "loop", .instance = loop});
  EXPECT_EQ(error_from([&] { place(cyclic); }), "node \"loop\" contains itself");

  Scene doubling;
  NodeId top = doubling.add_prototype({.shape = Sphere{}});
  for (int level = 0; level < 100; ++level) top = doubling.add_prototype({.instance = top, .children = {top}});
  doubling.add_node({.instance = top});
  EXPECT_THAT(error_from([&] { place(doubling); }), HasSubstr("limit of 33554432 nodes"));

  Scene vast;
  vast.add_node({.name = "sky", .transform = Pose{.scale = Vec3(1e6f)}, .shape = Sphere{1e6f}});
  EXPECT_THAT(error_from([&] { place(vast); }), HasSubstr("node \"sky\" reaches past the limit"));
}

TEST(Summary, CountsInstancesLightsAndWhatIsDropped) {
  Scene scene;
  scene.environment.color = Rgb(1);
  const MaterialId emitter = scene.add_material({.emission = Rgb(1)});
  const NodeId prototype = scene.add_prototype({.shape = flawed_mesh()});
  scene.add_node({.instance = prototype});
  scene.add_node({.transform = Pose{.translate = {0, 0, 4}}, .material = emitter, .instance = prototype});
  scene.add_node({.transform = Pose{.scale = {9, 0, 9}}, .shape = Box{}, .material = emitter});
  scene.add_node({.light = SunLight{}});

  const SceneSummary summary = summarize(scene);
  EXPECT_EQ(summary.triangles, 6);
  EXPECT_EQ(summary.shapes, 3);
  EXPECT_EQ(summary.lights, 3);
  EXPECT_EQ(summary.bounds, (Bounds{{0, 0, 0}, {1, 1, 4}}));
  EXPECT_EQ(summary.empty_triangles, 2);
  EXPECT_THAT(summary.warnings, ElementsAre("dropped 2 triangles with a corner that is not a number",
                                            "dropped 1 shape with a scale or size of zero"));
}

TEST(Summary, WarnsOfAMediumBehindAnEmitterThatIsCutOut) {
  Scene scene;
  scene.add_material({.bsdf_params = Dielectric{}, .medium = Medium{}});
  scene.add_material({.medium = Medium{}});
  scene.add_material({.opacity = 0.5f, .medium = Medium{}});
  scene.add_material({.emission = Rgb(1), .opacity = 0.5f, .medium = Medium{}});
  EXPECT_THAT(summarize(scene).warnings, ElementsAre(HasSubstr("dropped 1 medium")));
}

TEST(Summary, FindsAnAttributeInAnyLetterCase) {
  const SharedMesh mesh = std::make_shared<const Mesh>(MeshData{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                                                .indices = {{0, 1, 2}},
                                                                .attributes = {{.name = "heat", .values = {1, 1, 1}}}});
  Scene scene;
  for (const char* name : {"Heat", "Cold"}) {
    const MaterialId material = scene.add_material({.emission = {Rgb(1), Texture{.attribute = name}}});
    scene.add_node({.shape = mesh, .material = material});
  }
  EXPECT_THAT(summarize(scene).warnings, ElementsAre(HasSubstr("no shape has the attribute \"Cold\"")));
}

TEST(Summary, CountsTrianglesThatDegenerateInWorldSpace) {
  Scene scene;
  scene.add_node({.transform = Pose{.translate = Vec3(1e6f)}, .shape = Box{Vec3(1e-3f)}});
  EXPECT_THAT(summarize(scene).warnings,
              ElementsAre("dropped 12 triangles too small for floats at that size and place"));
}

TEST(Scene, RefusesInvalidEditsAndStaysAsItWas) {
  Scene scene;
  const Revision before = scene.nodes_revision();
  const auto node_error = [&](const Node& node) { return error_from([&] { scene.add_node(node); }); };
  const auto material_error = [&](const Material& bad) { return error_from([&] { scene.add_material(bad); }); };

  EXPECT_THAT(node_error({.name = "ball", .shape = Sphere{-1}}), HasSubstr("node \"ball\": \"radius\" must be"));
  EXPECT_THAT(node_error({.transform = Pose{.rotate = Vec3(NAN)}}), HasSubstr("\"rotate\""));
  EXPECT_THAT(node_error({.transform = glm::mat4(2)}), HasSubstr("\"matrix\""));
  EXPECT_THAT(node_error({.shape = SharedMesh()}), HasSubstr("\"shape\""));
  EXPECT_THAT(node_error({.material = MaterialId{0}}), HasSubstr("\"material\""));
  EXPECT_THAT(node_error({.instance = NodeId{7}}), HasSubstr("\"instance\""));
  EXPECT_THAT(material_error({.emission = Rgb(-1)}), HasSubstr("\"emission\""));
  EXPECT_THAT(material_error({.bsdf_params = Dielectric{.ior = 0}}), HasSubstr("\"ior\""));
  EXPECT_EQ(scene.nodes().size(), 1);
  EXPECT_TRUE(scene.materials().empty());
  EXPECT_EQ(scene.nodes_revision(), before);

  scene.camera.fov = 180;
  EXPECT_EQ(error_from([&] { scene.check_settings(); }), "camera: \"fov\" must be above 0 and below 180");
}

TEST(Scene, AnEditAdvancesOnlyItsOwnRevisionAndLeavesCopiesAlone) {
  Scene scene;
  const MaterialId id = scene.add_material({});
  const Scene snapshot = scene;
  scene.set_material(id, {.emission = Rgb(1)});
  EXPECT_GT(scene.materials_revision(), snapshot.materials_revision());
  EXPECT_EQ(scene.nodes_revision(), snapshot.nodes_revision());
  EXPECT_EQ(snapshot.material(id).emission, Rgb(0));
}

TEST(SceneSnapshot, CatchesUpWithMovesAndWithOtherEdits) {
  Scene scene;
  const NodeId ball = scene.add_node({.name = "ball", .shape = Sphere{}});
  Scene snapshot = scene;
  scene.set_node(ball, {.name = "ball", .transform = Pose{.translate = {1, 2, 3}}, .shape = Sphere{}});
  snapshot = scene;
  EXPECT_EQ(snapshot.node(ball), scene.node(ball));

  snapshot.set_node(ball, {.name = "ball", .shape = Sphere{}});
  snapshot = scene;
  EXPECT_EQ(snapshot.node(ball), scene.node(ball)) << "an edit of the snapshot is undone";

  scene.add_node({.shape = Box{}});
  snapshot = scene;
  EXPECT_TRUE(std::ranges::equal(snapshot.nodes(), scene.nodes()));
}

}  // namespace
}  // namespace twinray::test
