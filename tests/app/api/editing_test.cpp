#include <algorithm>
#include <functional>

#include "base/read_file.h"
#include "render/flatten/flattener.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

constexpr uint64_t page = 4096;

/// A scene of about 4 MB on the device, and its parts by name.
struct Stage {
  Scene scene = test::scene_from(R"({"camera": {"position": [0, 2, 8], "look_at": [0, 0, 0]},
    "render": {"width": 32, "height": 24, "spp": 2, "max_bounces": 3}, "environment": {"color": 0.2}})");
  MaterialId paint = scene.add_material({{}, Plastic{}});
  MaterialId glow = scene.add_material({.emission = Rgb(5)});
  NodeId floor = scene.add_node({.transform = Pose{.translate = {0, -1, 0}}, .shape = Quad{Vec2(20)}});
  NodeId statue = scene.add_node({.shape = test::share(test::globe(128, 192)), .material = paint});
  NodeId vase =
      scene.add_node({.transform = Pose{.translate = {2.5f, 0, 0}}, .shape = test::share(test::globe(8, 12))});
  NodeId lamp = scene.add_node({.transform = Pose{.translate = {0, 2, 2}}, .shape = Box{}, .material = glow});
  NodeId bulb = scene.add_node({.transform = Pose{.translate = {-3, 2, 2}}, .light = PointLight{}});
  NodeId pebble = scene.add_prototype({.shape = test::share(test::globe(16, 24))});
  NodeId left = scene.add_node({.transform = Pose{.translate = {-2.5f, 0, 0}}, .instance = pebble});
  NodeId behind = scene.add_node({.transform = Pose{.translate = {-1.5f, 0, -3}}, .instance = pebble});

  void change(NodeId id, const std::function<void(Node&)>& how) {
    Node node = scene.node(id);
    how(node);
    scene.set_node(id, std::move(node));
  }

  void lift(NodeId id) {
    change(id, [](Node& node) { std::get<Pose>(node.transform).translate.y += 0.3f; });
  }

  void toggle(NodeId id) {
    change(id, [](Node& node) { node.visible = !node.visible; });
  }
};

Texture texture(const std::string& name) {
  return {.image = std::make_shared<const TextureImage>(
              name, read_file(test::source_folder() / "tests/scenes/images" / name))};
}

struct Edit {
  std::string name;
  std::function<void(Stage&)> apply;
  uint64_t most_bytes;  ///< The most that this edit may upload when it is the first.
};

const std::vector<Edit> edits{
    {"camera", [](Stage& stage) { stage.scene.camera.fov += 3; }, 0},
    {"environment", [](Stage& stage) { stage.scene.environment.strength += 1; }, 0},
    {"seed", [](Stage& stage) { ++stage.scene.settings.seed; }, 0},
    {"image size", [](Stage& stage) { ++stage.scene.settings.width; }, 0},
    {"material", [](Stage& stage) { stage.scene.set_material(stage.paint, {{}, Conductor{}}); },
     3 * sizeof(kernel::Material)},
    {"emission", [](Stage& stage) { stage.scene.set_material(stage.glow, {.emission = Rgb(9, 1, 1)}); }, page},
    {"light", [](Stage& stage) { stage.lift(stage.bulb); }, page},
    {"light choice", [](Stage& stage) { stage.scene.settings.light_choice = LightChoice::power; }, page},
    {"texture",
     [](Stage& stage) { stage.scene.set_material(stage.paint, {{}, Diffuse{{Rgb(1), texture("letter.png")}}}); }, page},
    {"emitting texture",
     [](Stage& stage) { stage.scene.set_material(stage.glow, {.emission = {Rgb(5), texture("dome.png")}}); }, 2 * page},
    {"normal map", [](Stage& stage) { stage.scene.set_material(stage.paint, {.normal_map = texture("stud.png")}); },
     2 * page},
    {"environment map", [](Stage& stage) { stage.scene.environment.image = texture("dusk.pfm").image; },
     3 * page + kernel::Environment::first_of_bin(kernel::Environment::bin_of_no_normal + 1) * sizeof(float)},
    {"fog", [](Stage& stage) { stage.scene.environment.medium = {.scattering = Rgb(0.1f)}; }, page},
    {"instance", [](Stage& stage) { stage.lift(stage.left); }, 2 * page},
    {"hiding an instance", [](Stage& stage) { stage.toggle(stage.left); }, 2 * page},
    {"small mesh", [](Stage& stage) { stage.lift(stage.vase); }, 16 * page},
    {"emitter", [](Stage& stage) { stage.lift(stage.lamp); }, 8 * page},
    {"hiding a mesh", [](Stage& stage) { stage.toggle(stage.vase); }, 10 * page},
    {"new sphere", [](Stage& stage) { stage.scene.add_node({.transform = Pose{{1, 0, 2}}, .shape = Sphere{}}); },
     2 * page},
    {"new mesh",
     [](Stage& stage) { stage.change(stage.vase, [](Node& node) { node.shape = test::share(test::globe(4, 6)); }); },
     16 * page},
    {"second use of a mesh",
     [](Stage& stage) {
       stage.scene.add_node({.transform = Pose{{1, 1, 1}}, .shape = stage.scene.node(stage.vase).shape});
     },
     16 * page},
    {"removal",
     [](Stage& stage) { stage.change(Scene::root, [](Node& root) { root.children.erase(root.children.begin()); }); },
     8 * page},
    {"large mesh", [](Stage& stage) { stage.lift(stage.statue); }, 800 * page},
};

/// Measures what must be uploaded to a device that has the given revision.
uint64_t bytes_since(Revision seen, const FlatScene& flat) {
  uint64_t bytes = 0;
  kernel::for_each_array(
      [&]<typename T>(const char* /*name*/, const VersionedArray<T>& array) {
        for (const auto run : array.changes_since(seen)) bytes += run.count * sizeof(T);
      },
      flat.arrays);
  return bytes;
}

TWINRAY_ON_EACH_DEVICE(Editing);

TEST_P(Editing, EachKindCopiesOnlyWhatItChanged) {
  const Stage original;
  for (const Edit& edit : edits) {
    SCOPED_TRACE(edit.name);
    Stage stage = original;
    Flattener flattener;
    flattener.update(stage.scene);
    const uint64_t whole = bytes_since(0, flattener.flat());
    const Revision seen = flattener.flat().revision();
    edit.apply(stage);
    EXPECT_TRUE(flattener.update(stage.scene));
    const uint64_t changed = bytes_since(seen, flattener.flat());
    EXPECT_GT(whole, 900 * page);
    EXPECT_LE(changed, edit.most_bytes);
    if (GetParam() == Device::cpu) continue;

    Renderer renderer(GetParam());
    EXPECT_EQ(renderer.update(original.scene).uploaded_bytes, whole);
    EXPECT_EQ(renderer.update(stage.scene).uploaded_bytes, changed);
  }
}

TEST_P(Editing, AnyHistoryRendersLikeAFreshScene) {
  Stage stage;
  Renderer renderer(GetParam());
  const auto expect_fresh = [&](const Scene& scene) {
    renderer.update(scene);
    renderer.render();
    EXPECT_EQ(image_hash(renderer.image()), image_hash(test::render(scene, Device::cpu)));
  };
  const Scene original = stage.scene;
  expect_fresh(original);
  for (const Edit& edit : edits) {
    SCOPED_TRACE(edit.name);
    const Scene before = stage.scene;
    edit.apply(stage);
    expect_fresh(stage.scene);
    expect_fresh(before);
    renderer.update(stage.scene);
  }
  expect_fresh(original);
  expect_fresh(test::resized(test::scene_at("assets/spheres.json"), 20, 10, 2));
  expect_fresh(test::resized(Scene{}, 10, 20, 2));
}

/// Adds and returns so many instances that moving a few refits the TLAS and does not rebuild it.
std::vector<NodeId> add_many_instances(Stage& stage) {
  const NodeId group = stage.scene.add_node({.transform = Pose{.rotate = {0, 10, 0}}, .shape = Sphere{0.1f}});
  const NodeId pair = stage.scene.add_prototype({.shape = Sphere{1.1f}, .instance = stage.pebble});
  std::vector<NodeId> crowd(1000);
  test::Random random;
  for (NodeId& id : crowd) {
    const Pose pose{.translate = random.in_cube() * 3.0f, .scale = Vec3(0.1f)};
    id = stage.scene.add_node({.transform = pose, .instance = random.bits() % 2 == 0 ? pair : stage.pebble}, group);
  }
  return crowd;
}

TEST_P(Editing, MovesAmongManyInstancesRenderLikeAFreshScene) {
  Stage stage;
  const std::vector<NodeId> crowd = add_many_instances(stage);
  stage.change(crowd[1], [&](Node& node) { node.material = stage.glow; });
  stage.change(crowd[2], [](Node& node) { node.light = PointLight{}; });
  stage.change(crowd[3], [](Node& node) { node.visible = false; });
  Renderer renderer(GetParam());
  const auto expect_fresh = [&](const Scene& scene) {
    renderer.update(scene);
    renderer.render();
    EXPECT_EQ(image_hash(renderer.image()), image_hash(test::render(scene, Device::cpu)));
  };
  expect_fresh(stage.scene);
  test::Random random;
  for (size_t step = 0; step < 20; ++step) {
    SCOPED_TRACE(step);
    const Scene before = stage.scene;
    const Pose pose{Vec3(0, 1, 4) + random.in_cube(), random.in_cube() * 90.0f, Vec3(step == 5 ? 0 : -0.3f)};
    stage.change(crowd[step % 17], [&](Node& node) { node.transform = pose; });
    expect_fresh(stage.scene);
    if (step % 4 == 0) expect_fresh(before);
  }
  stage.lift(stage.pebble);
  expect_fresh(stage.scene);
}

TEST(EditingManyInstances, MovingOneInstanceAcrossItCopiesAFewPages) {
  Stage stage;
  const NodeId one = add_many_instances(stage).at(500);
  Flattener flattener;
  flattener.update(stage.scene);
  const Revision seen = flattener.flat().revision();
  stage.change(one, [](Node& node) { std::get<Pose>(node.transform).translate *= -1; });
  EXPECT_TRUE(flattener.update(stage.scene));
  EXPECT_LE(bytes_since(seen, flattener.flat()), 8 * page);
}

TEST_P(Editing, AFaceWhoseTwinIsGoneHasTwoSidesAgain) {
  Stage stage;
  stage.scene = test::scene_from(R"({"camera": {"position": [0, 0, 3], "look_at": [0, 0, 0], "fov": 1},
    "render": {"width": 2, "height": 2, "spp": 4}, "environment": {"color": 1}})");
  const auto add_side = [&](const Triangle& face, Rgb color) {
    MeshData mesh;
    test::add_triangle(mesh, face);
    const MaterialId material = stage.scene.add_material({.bsdf_params = Diffuse{color}});
    return stage.scene.add_node({.shape = test::share(mesh), .doubled = true, .material = material});
  };
  add_side({{1, -1, 0}, {-1, -1, 0}, {0, 0.1f, 0}}, {0, 0, 1});
  const NodeId front = add_side({{-1, -1, 0}, {1, -1, 0}, {0, 0.1f, 0}}, {1, 0, 0});

  Renderer renderer(GetParam());
  const auto expect_color = [&](DVec3 color) {
    renderer.update(stage.scene);
    renderer.render();
    EXPECT_LT(glm::distance(test::mean_of(renderer.image()), color), 1e-4);
    EXPECT_EQ(image_hash(renderer.image()), image_hash(render(stage.scene)));
  };
  expect_color({1, 0, 0});
  stage.toggle(front);
  expect_color({0, 0, 1});
  stage.toggle(front);
  expect_color({1, 0, 0});
  stage.change(front, [](Node& node) { node.transform = Pose{.translate = {-9, 0, 0}}; });
  expect_color({0, 0, 1});
}

TEST_P(Editing, InstancesThatAreDisplacedDifferentlyKeepTheirMaterials) {
  Stage stage;
  stage.scene = test::scene_from(R"({"render": {"width": 8, "height": 4, "spp": 1, "max_bounces": 0},
    "camera": {"position": [0, 5, 0], "look_at": [0, 0, 0], "up": [0, 0, -1],
               "projection": "orthographic", "size": 2}})");
  const NodeId tile = stage.scene.add_prototype({.shape = Quad{Vec2(2)}, .subdivision = {.levels = 0}});
  const auto add_tile = [&](float x, Rgb color, float height) {
    const MaterialId material = stage.scene.add_material({.emission = color, .displacement = height});
    return stage.scene.add_node({.transform = Pose{.translate = {x, 0, 0}}, .material = material, .instance = tile});
  };
  const NodeId red = add_tile(-1, {1, 0, 0}, 0.1f);
  add_tile(1, {0, 1, 0}, 0.2f);

  Renderer renderer(GetParam());
  const auto expect_colors = [&](Rgb left, Rgb right) {
    renderer.update(stage.scene);
    renderer.render();
    const Image image = renderer.image();
    EXPECT_LT(glm::distance(image.at(1, 1), left), 1e-4f);
    EXPECT_LT(glm::distance(image.at(6, 1), right), 1e-4f);
  };
  expect_colors({1, 0, 0}, {0, 1, 0});
  stage.toggle(red);
  expect_colors({0, 0, 0}, {0, 1, 0});
  stage.toggle(red);
  expect_colors({1, 0, 0}, {0, 1, 0});
}

TEST_P(Editing, AnotherStrategyFindsTheSunBehindRoughGlassLikeAFreshScene) {
  Scene scene = test::scene_from(R"({"camera": {"position": [0, 1, 4], "look_at": [0, 0, 0]},
    "render": {"width": 32, "height": 32, "spp": 8},
    "materials": {"pane": {"type": "dielectric", "thin": true, "roughness": 0.2}},
    "nodes": [{"shape": {"type": "quad", "size": 4}},
              {"shape": {"type": "quad", "size": 6}, "material": "pane", "translate": [0, 2, 0]}]})");
  Image map(256, 128);
  std::ranges::fill(map.pixels(), Rgb(1));
  map.at(100, 20) = Rgb(30000);
  scene.environment.image = std::make_shared<const TextureImage>(texels_of(map));

  Renderer renderer(GetParam());
  for (const Strategy strategy : {Strategy::both, Strategy::lights, Strategy::materials}) {
    scene.settings.strategy = strategy;
    renderer.update(scene);
    renderer.render();
    EXPECT_EQ(image_hash(renderer.image()), image_hash(test::render(scene, Device::cpu)));
  }
}

TEST_P(Editing, SamplesAreKeptWhileTheyAreStillRight) {
  Stage stage;
  Renderer renderer(GetParam());
  renderer.update(stage.scene);
  renderer.render();

  stage.scene.display.exposure = 2;
  stage.scene.settings.spp = 5;
  stage.change(stage.vase, [](Node& node) { node.name = "urn"; });
  EXPECT_EQ(renderer.update(stage.scene).uploaded_bytes, 0);
  EXPECT_EQ(renderer.progress().complete_spp, 2);
  renderer.render();
  EXPECT_EQ(image_hash(renderer.image()), image_hash(render(stage.scene)));

  stage.scene.settings.spp = 4;
  renderer.update(stage.scene);
  EXPECT_EQ(renderer.progress().samples, 0);
}

}  // namespace
}  // namespace twinray
