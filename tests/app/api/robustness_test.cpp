#include <tbb/global_control.h>

#include "scene/checks.h"
#include "support/devices.h"
#include "support/scenes.h"

// Scenes on which renderers are known to go wrong.

namespace twinray {
namespace {

using testing::Each;

TWINRAY_ON_EACH_DEVICE(Robustness);

TEST_P(Robustness, OfTwoQuadsInOnePlaneTheEarlierIsSeen) {
  const auto card = [](std::string_view material, std::string_view more) {
    return fmt::format(R"({{"material": "{}", "translate": [0, 0.3, 0], {}}})", material, more);
  };
  const std::string_view large = R"("shape": {"type": "quad", "size": 9})";
  const std::string_view turned = R"("shape": {"type": "quad", "size": 7}, "rotate": [0, 33, 0])";
  const std::string_view instanced = R"("instance": "card")";
  const std::string_view scaled = R"("instance": "card", "scale": 1.7)";
  const std::string_view disk = R"("shape": {"type": "disk", "radius": 7.3})";
  for (const auto& [first, second] :
       {std::pair{large, large}, std::pair{large, turned}, std::pair{turned, large}, std::pair{instanced, instanced},
        std::pair{large, scaled}, std::pair{scaled, large}, std::pair{instanced, scaled}, std::pair{disk, large},
        std::pair{scaled, disk}}) {
    const Image image = render(test::scene_from(fmt::format(R"({{
      "camera": {{"position": [0.3, 2, 1], "look_at": [0, 0, 0]}},
      "render": {{"width": 32, "height": 32, "spp": 4, "max_bounces": 0}},
      "materials": {{"red": {{"type": "diffuse", "emission": [1, 0, 0]}}, "green": {{"type": "diffuse", "emission": [0, 1, 0]}}}},
      "prototypes": {{"card": {{{}}}}},
      "nodes": [{}, {}, {{"instance": "card", "visible": false}}]}})",
                                                            large, card("red", first), card("green", second))));
    EXPECT_THAT(image.pixels(), Each(Rgb(1, 0, 0))) << first << " before " << second;
  }
}

TEST_P(Robustness, LightThatLiesInACeilingIsSeenAndLightsAsItDoesAlone) {
  const auto floor_under = [](const std::string& nodes) {
    return test::mean_of(render(test::scene_from(R"({
      "camera": {"position": [0, 0.1, 0.1], "look_at": [0, 0, 0], "fov": 1},
      "render": {"width": 4, "height": 4, "spp": 256, "max_bounces": 1},
      "materials": {"lamp": {"color": 0, "emission": 1}},
      "nodes": [{"shape": {"type": "quad"}}, {"translate": [0, 1, 0], "rotate": [180, 0, 0], "children": [@]}]})",
                                                 {nodes})));
  };
  const std::string lamp = R"({"shape": {"type": "quad", "size": 2}, "material": "lamp"})";
  EXPECT_EQ(floor_under(R"({"shape": {"type": "quad", "size": 9}}, )" + lamp), floor_under(lamp));
}

TEST_P(Robustness, GlassThatStandsOnAFloorMakesNoHoleInIt) {
  const Image image = render(test::scene_from(R"({
    "camera": {"position": [0, 3, 0.5], "look_at": [0, 0, 0]},
    "render": {"width": 16, "height": 16, "spp": 4},
    "materials": {"glass": {"type": "dielectric"}, "lamp": {"emission": 1}},
    "nodes": [{"shape": {"type": "box"}, "material": "glass", "translate": [0, 0.5, 0]},
              {"shape": {"type": "quad", "size": 99}},
              {"shape": {"type": "quad", "size": 3}, "material": "lamp", "translate": [0, -0.1, 0]}]})"));
  EXPECT_THAT(image.pixels(), Each(Rgb(0)));
}

TEST_P(Robustness, SizeOfTheGroundDoesNotShowInAShadowOnItsDiagonal) {
  const auto on_ground = [](const std::string& size) {
    return render(test::scene_from(R"({
      "camera": {"position": [0, 1, 0.3], "look_at": [0, 0, 0]},
      "render": {"width": 48, "height": 48, "spp": 4, "max_bounces": 1},
      "nodes": [{"shape": {"type": "quad", "size": @}}, {"light": {"type": "sun", "direction": [1, -1, 0.3]}},
                {"shape": {"type": "sphere", "radius": 0.1}, "translate": [-0.1, 0.1, 0]}]})",
                                   {size}));
  };
  const Image expected = on_ground("10");
  for (const std::string size : {"1e4", "1e5"}) {
    const Image image = on_ground(size);
    int changed = 0;
    for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel) {
      changed += length(image.pixels()[pixel] - expected.pixels()[pixel]) > 1e-3f ? 1 : 0;
    }
    EXPECT_LE(changed, 1) << size;
  }
}

TEST_P(Robustness, ManyEmittersGiveOneImageWithAnyNumberOfThreads) {
  Scene scene = test::scene_from(R"({"render": {"width": 24, "height": 24, "spp": 4, "max_bounces": 2},
    "nodes": [{"shape": {"type": "quad", "size": 4}, "translate": [0, -1.2, 0]}]})");
  scene.add_node({.shape = test::share(test::triangle_soup(16384, 0.03f)),
                  .material = scene.add_material({.emission = Rgb(3, 2, 1)})});
  const tbb::global_control more_than_the_cores(tbb::global_control::max_allowed_parallelism, 16);
  const Image expected = render(scene);
  EXPECT_GT(test::mean_of(expected).x, 0.01);
  for (const uint32_t threads : {1, 3, 16}) {
    EXPECT_EQ(image_hash(test::render(scene, GetParam(), {.threads = threads})), image_hash(expected));
  }
}

TEST_P(Robustness, TinyAndOddImagesAreFilled) {
  const Scene scene = test::scene_at("tests/scenes/shapes-and-lights.json");
  for (const auto& [width, height, spp] : {std::tuple{1U, 1U, 1U}, std::tuple{1U, 1U, 5001U}, std::tuple{31U, 1U, 17U},
                                           std::tuple{33U, 7U, 33U}, std::tuple{1U, 129U, 16U}}) {
    const Image image = render(test::resized(scene, width, height, spp));
    EXPECT_EQ(image.pixels().size(), width * height);
    EXPECT_GT(test::mean_of(image).z, 0) << width << "x" << height;
  }
}

/// A white box of side 1, with a point light 3 above its top, all under one transform.
struct LitBox {
  Pose pose;
  bool is_instanced;

  Scene seen(Vec3 from, Vec3 at, float fov) const {
    Scene scene;
    const Affine to_world = to_affine(pose);
    scene.camera = {to_world.point(from), to_world.point(at), to_world.linear * DVec3(0, 0, 1), fov};
    scene.settings = {.width = 32, .height = 32, .spp = 8, .max_bounces = 6};
    const NodeId box = scene.add_prototype({.shape = Box{}, .material = scene.add_material({{}, Diffuse{Rgb(1)}})});
    const NodeId group = scene.add_node({.transform = pose, .instance = box});
    if (is_instanced) scene.add_node({.visible = false, .instance = box});
    const Rgb intensity(9 * pi * square(pose.scale.x));
    scene.add_node({.transform = Pose{.translate = {0, 3.5f, 0}}, .light = PointLight{intensity}}, group);
    return scene;
  }
};

TEST_P(Robustness, SealedBoxIsBlackInsideAndCleanOutsideAtAnySizeAndPlace) {
  for (const float size : {1e-3f, 1.0f, 1e3f}) {
    for (const float distance : {0.0f, 1e4f}) {
      for (const int variant : {0, 1, 2, 3}) {
        const Vec3 rotation = variant % 2 == 0 ? Vec3(0) : Vec3(25, 40, 65);
        const LitBox box{{Vec3(0.48f, -0.6f, 0.64f) * distance * size, rotation, Vec3(size)}, variant >= 2};
        SCOPED_TRACE(fmt::format("size {}, {} sizes away, variant {}", size, distance, variant));

        Scene inside = box.seen({0, 0, 0}, {1, 1, 1}, 120);
        inside.environment.color = Rgb(1);
        EXPECT_THAT(render(inside).pixels(), Each(Rgb(0)));

        // Within this view the top's radiance falls by 1.1% at most. One shadowed sample would take off an eighth.
        const Image outside = render(box.seen({0, 1.5f, 0}, {0, 0, 0}, 20));
        EXPECT_THAT(outside.pixels(), Each(test::is_near(DVec3(1), 0.02)));
      }
    }
  }
}

TEST_P(Robustness, NanSamplesAreCountedAndLocated) {
  // On the right half the floor's irradiance overflows, and its colour has a zero: infinity times zero.
  Renderer renderer(GetParam());
  renderer.update(test::scene_from(R"({
    "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 1},
    "render": {"width": 2, "height": 1, "spp": 3, "max_bounces": 1},
    "environment": {"color": 2},
    "materials": {"olive": {"type": "diffuse", "color": [0.5, 0.5, 0]}},
    "nodes": [{"shape": {"type": "quad"}, "material": "olive", "translate": [0.5, 0, 0]},
              {"light": {"type": "point", "intensity": 3e38}, "translate": [0, 0.01, 0]}]})"));
  renderer.render();
  const SampleFaults faults = renderer.progress().not_a_number;
  EXPECT_EQ(std::tie(faults.count, faults.first_x, faults.first_y, faults.first_sample), std::tuple(3, 1, 0, 0));
  EXPECT_THAT(renderer.image().pixels(), testing::ElementsAre(Rgb(2), Rgb(0)));
}

TEST_P(Robustness, UnusableGeometryLeavesNoTrace) {
  const auto scene_with = [](const std::vector<Triangle>& more) {
    MeshData mesh = test::triangle_soup(20, 0.5f);
    for (const Triangle& triangle : more) test::add_triangle(mesh, triangle);
    Scene scene = test::scene_from(R"({"render": {"width": 16, "height": 16, "spp": 4}, "environment": {"color": 1}})");
    scene.add_node({.shape = test::share(mesh)});
    return scene;
  };
  Scene spoilt =
      scene_with({{Vec3(0), Vec3(1), Vec3(NAN)}, {Vec3(0), Vec3(1), Vec3(2)}, {Vec3(0), Vec3(infinity), {}}});
  for (const Shape& shape : {Shape(Sphere{}), Shape(Box{})}) {
    spoilt.add_node({.transform = Pose{.scale = Vec3(0)}, .shape = shape});
  }
  EXPECT_EQ(image_hash(render(spoilt)), image_hash(render(scene_with({}))));
}

}  // namespace
}  // namespace twinray
