#include "scene/checks.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

using test::expect_within;
using test::mean_of;
using test::scene_from;

TWINRAY_ON_EACH_DEVICE(KnownAnswersOfMedia);

/// Looks from z = 5 along the axis, through the nodes, at a white sky.
Scene looking_through(const std::string& materials, const std::string& nodes, const std::string& bounces = "50") {
  return scene_from(R"({"camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.1},
    "render": {"width": 4, "height": 4, "spp": 2048, "max_bounces": @}, "environment": {"color": 1},
    "materials": {@}, "nodes": [@]})",
                    {bounces, materials, nodes});
}

std::string slab(std::string_view material, float from, float to) {
  return fmt::format(
      R"({{"shape": {{"type": "box", "size": [3, 3.1, {}]}}, "translate": [0.3, 0, {}], "material": "{}"}})", to - from,
      (to + from) / 2, material);
}

DVec3 through_depth(DVec3 depth) { return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)}; }

TEST_P(KnownAnswersOfMedia, InvisibleBoundaryCostsNoBounceAndCastsNoShadow) {
  const std::string smoke =
      R"("smoke": {"type": "dielectric", "ior": 1, "medium": {"absorption": [0, 0.2, 1], "scattering": [0.5, 0.1, 0]}})";
  expect_within(mean_of(render(looking_through(smoke, slab("smoke", -1, 1), "0"))), through_depth({1, 0.6, 2}), 0.01);

  Scene scene = looking_through(smoke + R"(, "white": {"color": 1})", slab("smoke", 6, 8) + R"(,
    {"shape": {"type": "quad"}, "material": "white", "rotate": [90, 0, 0]},
    {"light": {"type": "point", "intensity": 100}, "translate": [0, 0, 10]})",
                                "1");
  scene.environment = {};
  expect_within(mean_of(render(scene)), through_depth({1, 0.6, 2}) / std::numbers::pi, 0.001);
}

TEST_P(KnownAnswersOfMedia, AnyNumberOfSolidsMayBeNested) {
  for (const bool is_one_medium : {true, false}) {
    Scene scene = test::resized(looking_through("", ""), 2, 2, 4);
    std::optional<MaterialId> material;
    double depth = 0;
    for (int shell = 20; shell > 0; --shell) {
      const float absorption = is_one_medium ? 0.5f : 0.05f * static_cast<float>(shell * 7 % 20);
      if (!material || !is_one_medium)
        material = scene.add_material({.bsdf_params = Dielectric{.ior = 1}, .medium = Medium{Rgb(absorption)}});
      scene.add_node({.shape = Sphere{0.1f * static_cast<float>(shell)}, .material = material});
      depth += 0.2 * absorption;
    }
    expect_within(mean_of(render(scene)), through_depth(DVec3(depth)), 0.002);
  }
}

TEST_P(KnownAnswersOfMedia, CameraMayStartInsideNestedSolids) {
  const Scene scene =
      looking_through(R"("outer": {"type": "dielectric", "ior": 1, "medium": {"absorption": [1, 0, 0]}},
                                         "inner": {"type": "dielectric", "ior": 1, "medium": {"absorption": [0, 1, 0]}})",
                      R"({"shape": {"type": "sphere", "radius": 2}, "material": "outer", "translate": [0, 0, 5]},
                                         {"shape": {"type": "sphere", "radius": 0.5}, "material": "inner", "translate": [0, 0, 5]})");
  expect_within(mean_of(render(scene)), through_depth({1.5, 0.5, 0}), 1e-4);
}

TEST_P(KnownAnswersOfMedia, FogFillsItsBallButNotTheSolidsInIt) {
  Scene scene = looking_through(R"("hollow": {"type": "dielectric", "ior": 1})", slab("hollow", 0, 1));
  scene.environment.medium = {.absorption = {0.1f, 0.2f, 0.3f}};
  scene.environment.medium_radius = 3;
  expect_within(mean_of(render(scene)), through_depth(DVec3(0.1, 0.2, 0.3) * 5.0), 1e-3);
}

TEST_P(KnownAnswersOfMedia, WaterThatOverlapsItsGlassMeetsItAtOneBoundary) {
  const Scene scene =
      looking_through(R"("glass": {"type": "dielectric", "ior": 2, "priority": 2, "specular_color": 0},
      "water": {"type": "dielectric", "ior": 1.25, "priority": 1, "specular_color": 0, "medium": {"absorption": [0, 0.5, 1]}})",
                      slab("water", -1.1f, 1.1f) + "," + slab("glass", 1, 1.2f) + "," + slab("glass", -1.2f, -1), "4");
  const auto passing = [](double from, double to) { return 1 - square((from - to) / (from + to)); };
  expect_within(mean_of(render(scene)), through_depth({0, 1, 2}) * square(passing(1, 2) * passing(2, 1.25)), 0.005);
}

TEST_P(KnownAnswersOfMedia, DenseWhiteCloudKeepsItsLight) {
  const Scene scene = looking_through(R"("cloud": {"type": "dielectric", "ior": 1, "medium": {"scattering": 30}})",
                                      R"({"shape": {"type": "sphere"}, "material": "cloud"})", "65536");
  expect_within(mean_of(render(scene)), DVec3(1), 0.015);
}

TEST_P(KnownAnswersOfMedia, OrthographicCameraIsNotInASolidThatHoldsOnlyItsCentre) {
  Scene scene =
      looking_through(R"("ink": {"type": "dielectric", "ior": 1, "medium": {"absorption": 1}})", slab("ink", 4, 6));
  scene.camera.projection = Projection::orthographic;
  scene.camera.size = 20;
  EXPECT_EQ(render(scene).at(0, 0), Rgb(1));
}

TEST_P(KnownAnswersOfMedia, NearPlaneMayLieInASolidOrBeyondIt) {
  Scene scene =
      looking_through(R"("ink": {"type": "dielectric", "ior": 1, "medium": {"absorption": 1}})", slab("ink", 0, 2));
  for (const auto& [height, near_plane, depth] :
       {std::array{3.0f, 2.0f, 1.0f}, {1.5f, 1.0f, 0.5f}, {1.0f, 2.0f, 0.0f}}) {
    scene.camera.position = {0, 0, height};
    scene.camera.near_plane = near_plane;
    EXPECT_NEAR(render(scene).at(0, 0).x, std::exp(-depth), 1e-3) << "from " << height;
  }
}

TEST_P(KnownAnswersOfMedia, SunLightsASlabAsSingleScatteringSays) {
  // Lit from straight behind, every point of the axis is the same optical depth from the sun and the camera together.
  Scene scene = looking_through(R"("haze": {"type": "dielectric", "ior": 1,
                                            "medium": {"absorption": 0.1, "scattering": [0.1, 0.4, 1], "anisotropy": 0.5}})",
                                slab("haze", -1, 1) + R"(, {"light": {"type": "sun", "direction": [0, 0, 1]}})", "1");
  scene.environment = {};
  const DVec3 scattering(0.1, 0.4, 1);
  const double forwards = (1 + 0.5) / square(1 - 0.5) / (4 * std::numbers::pi);
  expect_within(mean_of(render(scene)), 2.0 * scattering * forwards * through_depth(2.0 * (scattering + 0.1)), 0.01);
}

}  // namespace
}  // namespace twinray
