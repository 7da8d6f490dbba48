#include "scene/checks.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

using test::expect_within;
using test::mean_of;
using test::scene_from;
using testing::Each;

TWINRAY_ON_EACH_DEVICE(KnownAnswersOfMaterials);

/// A ball that just fits the view, under a white sky.
Scene furnace(const std::string& material) {
  return scene_from(R"({
    "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "projection": "orthographic", "size": 2},
    "render": {"width": 6, "height": 6, "spp": 512, "max_bounces": 200},
    "environment": {"color": 1},
    "materials": {"it": {@}},
    "nodes": [{"shape": {"type": "sphere"}, "material": "it"}]})",
                    {material});
}

TEST_P(KnownAnswersOfMaterials, WhiteBallOfAnyRoughnessIsInvisible) {
  for (const std::string roughness : {"0", "0.05", "0.3", "0.6", "1"}) {
    for (const auto& [kind, tolerance] :
         {std::pair{R"("conductor")", 0.01}, std::pair{R"("plastic", "color": 1)", 0.01},
          std::pair{R"("dielectric")", 0.03},
          std::pair{R"("principled", "color": 1, "metallic": 0.4, "clearcoat": 1, "sheen": 1)", 0.01},
          std::pair{R"("principled", "color": 1, "transmission": 1)", 0.03}}) {
      const std::string material = fmt::format(R"("type": {}, "roughness": {})", kind, roughness);
      SCOPED_TRACE(material);
      // The middle of the image, and a corner, which holds only the ball's rim.
      const Image image = render(furnace(material));
      expect_within(mean_of(image, 1, 1, 5, 5), DVec3(1), tolerance);
      expect_within(mean_of(image, 0, 0, 6, 1), DVec3(1), tolerance);
    }
  }
}

TEST_P(KnownAnswersOfMaterials, WithoutMultipleScatteringRoughMetalKeepsWhatOneBounceLeaves) {
  // Seen head-on, GGX with an alpha of 1 returns 1 - ln 2.
  Scene scene = furnace(R"("type": "conductor", "roughness": 1, "multiple_scattering": false)");
  scene.camera.size = 0.01f;
  expect_within(mean_of(render(scene)), DVec3(1 - std::numbers::ln2), 0.005);
}

TEST_P(KnownAnswersOfMaterials, MixBlendsScatteringAndEmission) {
  const Image image = render(scene_from(R"({
    "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, 1], "fov": 5},
    "render": {"width": 2, "height": 2, "spp": 1024}, "environment": {"color": 1},
    "materials": {"all": {"type": "mix", "first": "red", "second": "rest", "amount": 0.75},
                  "rest": {"type": "mix", "first": "green", "second": "blue", "amount": 0.25, "emission": [2, 0, 0]},
                  "red": {"color": [1, 0, 0]}, "green": {"type": "conductor", "color": [0, 1, 0]},
                  "blue": {"color": 0, "emission": [0, 0, 8]}},
    "nodes": [{"shape": {"type": "quad"}, "material": "all"}]})"));
  expect_within(mean_of(image), {0.25 + 2 * 0.75, 0.75 * 0.75, 8 * 0.75 * 0.25}, 0.005);
}

TEST_P(KnownAnswersOfMaterials, CoarseSmoothBallKeepsItsEnergy) {
  Scene scene = furnace(R"("color": 1)");
  scene.set_node(scene.node(Scene::root).children.at(0),
                 {.shape = test::share(test::globe(4, 8)), .material = MaterialId{0}});
  expect_within(mean_of(render(scene)), DVec3(1), 0.001);
}

TEST_P(KnownAnswersOfMaterials, CoarseSmoothBallHasNoStepsAtTheEdgeOfItsShadow) {
  Scene scene = scene_from(R"({
    "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "projection": "orthographic", "size": 1.2},
    "render": {"width": 64, "height": 64, "spp": 1, "max_bounces": 1}, "materials": {"white": {"color": 1}},
    "nodes": [{"light": {"type": "sun", "irradiance": 3.14159, "direction": [-1, -0.4, 0.1]}}]})");
  scene.add_node({.shape = test::share(test::globe(6, 10)), .material = MaterialId{0}});
  const Image image = render(scene);
  float largest_step = 0;
  for (uint32_t y = 0; y < 64; ++y) {
    for (uint32_t x = 1; x < 64; ++x) largest_step = max(largest_step, abs(image.at(x, y).x - image.at(x - 1, y).x));
  }
  EXPECT_GT(image.at(63, 32).x, 0.3f);
  EXPECT_LT(largest_step, 0.07f) << "the cosine changes by less than this over two pixels";
}

TEST_P(KnownAnswersOfMaterials, OneSidedSurfaceIsBlackFromBehind) {
  for (const std::string kind : {"diffuse", "mix"}) {
    Scene scene =
        furnace(R"("one_sided": true, "emission": [0, 0, 2], "emits_both_sides": true, "type": ")" + kind + "\"");
    scene.camera.position = Vec3(0, 0, 0.1f);
    scene.camera.size = 0.1f;
    EXPECT_THAT(render(scene).pixels(), Each(Rgb(0, 0, 2))) << kind;
  }
}

TEST_P(KnownAnswersOfMaterials, PathsEndInALosslessMirrorBoxAndInVeryDenseFog) {
  for (const std::string material :
       {R"("type": "conductor")", R"("type": "dielectric", "ior": 1, "medium": {"scattering": 1e9})"}) {
    Renderer renderer(GetParam());
    renderer.update(scene_from(R"({"camera": {"position": [0, 0, 0], "look_at": [1, 2, 3]},
      "render": {"width": 8, "height": 8, "spp": 4, "max_bounces": 65536},
      "materials": {"it": {@}}, "nodes": [{"shape": {"type": "box"}, "material": "it"}]})",
                               {material}));
    renderer.render();
    EXPECT_GT(renderer.progress().rays, 100 * renderer.progress().samples);
    EXPECT_LT(renderer.progress().rays, 1000 * renderer.progress().samples);
    EXPECT_EQ(renderer.progress().not_a_number.count, 0);
  }
}

TWINRAY_ON_EACH_DEVICE(KernelFeatureSets);

TEST_P(KernelFeatureSets, MaterialThatNothingUsesChangesNoBit) {
  for (const char* path : {"assets/cornell-box.json", "tests/scenes/features/principled.json"}) {
    Scene scene = test::resized(test::scene_at(path), 32, 32, 4);
    const std::string expected = image_hash(render(scene));
    scene.add_material({.bsdf_params = Principled{}, .opacity = 0.5f});
    EXPECT_EQ(image_hash(render(scene)), expected);
    scene.add_material({.bsdf_params = Dielectric{.ior = 1}, .medium = Medium{.scattering = Rgb(1)}});
    EXPECT_EQ(image_hash(render(scene)), expected);
  }
}

}  // namespace
}  // namespace twinray
