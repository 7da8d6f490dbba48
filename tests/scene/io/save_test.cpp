#include <bit>
#include <random>

#include "scene/io/round_trip.h"
#include "support/public_scenes.h"

namespace twinray::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Saving = SavingTest;

const Node& top_node(const Scene& scene, size_t index) {
  return scene.node(scene.node(Scene::root).children.at(index));
}

TEST_F(Saving, WritesReadableJsonAndLeavesOutDefaults) {
  const std::string text = R"({
  "version": 1,
  "camera": "side",
  "cameras": {
    "front": {"position": [0, 1, 4.4], "look_at": [0, 1, 0]},
    "side": {"position": [4, 1, 0], "look_at": [0, 1, 0], "fov": 32.5, "fov_axis": "larger", "mirrored": true}
  },
  "render": {"spp": 256, "seed": 4294967295, "filter": "tent"},
  "display": {"tone_curve": "filmic"},
  "environment": {"color": [0.1, 0.12, 0.16]},
  "materials": {
    "lamp": {"type": "diffuse", "color": 0, "emission": [17, 15, 12]},
    "glass": {"type": "dielectric"},
    "spare": {"type": "conductor", "color": [1, 0.78, 0.34]}
  },
  "prototypes": {
    "leaf": {"shape": {
      "type": "mesh",
      "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
      "indices": [[0, 1, 2]],
      "uvs": [[0, 0], [1, 0], [0, 0.1]]
    }}
  },
  "nodes": [
    {"name": "room", "material": "glass", "children": [
      {"shape": {"type": "quad", "size": [2, 3]}, "material": "lamp", "rotate": [180, 0, 0], "scale": 2},
      {"shape": {"type": "sphere"}, "visible": false}
    ]},
    {"instance": "leaf", "matrix": [[1, 2, 0, 10], [0, 1, 0, 20], [0, 0, 1, 30], [0, 0, 0, 1]]},
    {"light": {"type": "sun", "angle": 0.5}, "matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}
  ]
}
)";
  const Scene scene = load("a.json", text).scene;
  EXPECT_EQ(saved_text(scene), text);
  EXPECT_EQ(round_trip(scene).cameras, scene.cameras);
  EXPECT_FALSE(exists(at("saved.assets")));
}

TEST_F(Saving, KeepsTheScenesThatComeWithTheProgram) {
  for (const char* name : {"cornell-box.json", "default.json", "instances.json", "spheres.json"}) {
    SCOPED_TRACE(name);
    round_trip(load_scene(source_folder() / "assets" / name).scene);
  }
}

TEST_F(Saving, KeepsAPublicSceneOfManyMeshes) {
  if (!PublicScene::is_available("staircase")) GTEST_SKIP() << "staircase is absent from " << data_folder();
  EXPECT_EQ(summarize(round_trip(load_scene(PublicScene("staircase").path()).scene)).triangles, 262'661);
}

TEST_F(Saving, KeepsEveryBitOfAFloat) {
  std::vector<uint32_t> patterns{0x80000000, 1, 0x807FFFFF, 0x00800000, 0x7F7FFFFF, 0xFF7FFFFF, 0x3F800001};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  while (patterns.size() < 1000) patterns.push_back(static_cast<uint32_t>(random()) & 0xFF7FFFFF);

  Scene scene;
  for (const uint32_t bits : patterns) {
    const NodeId id = scene.add_prototype({.light = SunLight{.direction = {std::bit_cast<float>(bits), -1, 0}}});
    scene.add_node({.instance = id});
  }
  const Placements placements = place(round_trip(scene));
  for (size_t i = 0; i < patterns.size(); ++i) {
    EXPECT_EQ(std::bit_cast<uint32_t>(std::get<SunLight>(placements.lights.at(i).light).direction.x), patterns[i]);
  }
}

TEST_F(Saving, DoesNotTakeMinusZeroForADefaultOrAGrey) {
  Scene scene;
  scene.environment.color = {0, -0.0f, 0};
  EXPECT_THAT(saved_text(scene), HasSubstr(R"("environment": {"color": [0, -0, 0]})"));
}

TEST_F(Saving, KeepsAnyName) {
  const std::vector<std::string> names{"",         "",          "wall",      "wall",         "wall-2",
                                       "material", "caf\xe9",   "caf\xe8",   "\xed\xa0\x80", "\xe2\x82",
                                       "é 木 🌲",  "\"\\/\n\t", {"a\0b", 3}, "// /* \x7f"};
  Scene scene;
  for (const std::string& name : names) {
    const MaterialId material = scene.add_material({.name = name});
    const NodeId prototype = scene.add_prototype({.name = name, .shape = unit_box()});
    scene.add_node({.name = name, .material = material, .instance = prototype});
    if (std::ranges::count(scene.cameras, name, &NamedCamera::name) == 0) {
      scene.camera = {Vec3(static_cast<float>(scene.cameras.size()), 0, 1), Vec3(0)};
      scene.cameras.push_back({name, scene.camera});
    }
  }
  EXPECT_EQ(round_trip(scene).cameras, scene.cameras);
  EXPECT_THAT(saved_text(scene), HasSubstr(R"("wall-2": {"name": "wall", "type": "diffuse"})"));
  EXPECT_THAT(saved_text(scene), HasSubstr(R"({"name": ["caf", 233], "instance": "caf�")"));
}

TEST_F(Saving, KeepsANodeThatIsInSeveralPlaces) {
  Scene scene;
  const NodeId tile = scene.add_node({.name = "tile", .shape = Quad{}});
  const NodeId ball = scene.add_node({.shape = Sphere{}});
  scene.add_node({.instance = ball, .children = {tile, tile}});
  const Scene loaded = round_trip(scene);
  EXPECT_EQ(top_node(loaded, 2).children.at(1), loaded.node(Scene::root).children.at(0));
}

TEST_F(Saving, KeepsWhatTheRootHasBesidesChildren) {
  Scene scene;
  scene.set_node(Scene::root, {.name = "world",
                               .transform = Pose{.translate = {0, 5, 0}},
                               .shape = Box{},
                               .material = scene.add_material({.name = "paint"}),
                               .instance = scene.add_prototype({.light = PointLight{}})});
  scene.add_node({.shape = Sphere{}});
  round_trip(scene);
  EXPECT_EQ(summarize(load("a.json", R"({"nodes": [{"file": "saved.json"}]})").scene).bounds, summarize(scene).bounds);
}

TEST_F(Saving, LeavesOutWhatWasDeleted) {
  Scene scene;
  const NodeId kept = scene.add_node({.name = "kept", .shape = unit_box()});
  scene.add_node({.name = "gone", .shape = unit_box(), .instance = scene.add_prototype({.name = "gone too"})});
  scene.set_node(Scene::root, {.children = {kept}});
  EXPECT_EQ(round_trip(scene).nodes().size(), 2);
  EXPECT_THAT(saved_text(scene), testing::AllOf(Not(HasSubstr("gone")), Not(HasSubstr("meshes"))));
}

TEST_F(Saving, ReachesTheLimitOfNesting) {
  Scene scene;
  NodeId parent = Scene::root;
  for (uint32_t level = 1; level < limits::nesting; ++level) parent = scene.add_node({}, parent);
  scene.add_node({.shape = unit_box()}, parent);
  EXPECT_EQ(summarize(round_trip(scene)).triangles, 12);
}

TEST_F(Saving, MakesAutomaticCamerasExplicit) {
  Scene scene;
  scene.add_node({.transform = Pose{.rotate = {10, 20, 30}}, .shape = Box{{1, 2, 3}}});
  scene.settings = {.width = 100, .height = 300};
  scene.cameras = {{"above", {.position = Vec3(0, 9, 0)}}};
  const Scene loaded = round_trip(scene);
  const Bounds bounds = summarize(scene).bounds;
  EXPECT_EQ(loaded.camera, framed(scene.camera, bounds, 1.0 / 3));
  EXPECT_EQ(loaded.cameras.at(0).camera, framed(scene.cameras[0].camera, bounds, 1.0 / 3));

  scene.camera.fov = 1e-9f;  // It would have to stand beyond the limit for coordinates.
  EXPECT_EQ(round_trip(scene).camera, scene.camera);
}

TEST_F(Saving, RefusesAnInvalidSceneOrNameAndWritesNothing) {
  const auto error_saving = [&](const Scene& scene, const std::string& name = "a.json") {
    return error_from([&] { save_scene(scene, at(name)); });
  };
  Scene scene;
  EXPECT_THAT(error_saving(scene, "a.xml"), HasSubstr("a.xml: scenes are written as scene.json"));
  scene.cameras = {{"top", {.fov = 0}}};
  EXPECT_EQ(error_saving(scene), R"(camera "top": "fov" must be above 0 and below 180)");
  scene.cameras = {{"top"}, {"top"}};
  EXPECT_EQ(error_saving(scene), R"(camera "top": "name" must differ from those of the other cameras)");
  scene.cameras.clear();
  scene.add_node({.instance = Scene::root});
  EXPECT_THAT(error_saving(scene), HasSubstr("contains itself"));
  EXPECT_TRUE(is_empty(folder.path()));
}

}  // namespace
}  // namespace twinray::test
