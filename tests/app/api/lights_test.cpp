#include "base/image/image_file.h"
#include "scene/checks.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

using test::expect_within;
using test::mean_of;
using test::scene_from;

TWINRAY_ON_EACH_DEVICE(KnownAnswersOfLights);

/// The floor's radiance at the origin, where the camera looks, is the irradiance there over pi.
Scene white_floor(const std::string& nodes, const std::string& environment = "") {
  return scene_from(R"({"camera": {"position": [0, 0.1, 0.1], "look_at": [0, 0, 0], "fov": 0.1},
    "render": {"width": 4, "height": 4, "spp": 1024, "max_bounces": 1}, "environment": {@},
    "materials": {"white": {"color": 1}, "lamp": {"color": 0, "emission": 1}},
    "nodes": [{"shape": {"type": "quad"}, "material": "white"} @]})",
                    {environment, nodes});
}

TEST_P(KnownAnswersOfLights, DiskLightsByItsAngle) {
  const Scene scene = white_floor(
      R"(, {"shape": {"type": "disk", "radius": 3}, "material": "lamp", "translate": [0, 4, 0], "rotate": [180, 0, 0]})");
  expect_within(mean_of(render(scene)), DVec3(square(0.6)), 0.005);
}

TEST_P(KnownAnswersOfLights, HalfTransparentBallLightsWithBothItsWalls) {
  Scene scene = white_floor(R"(, {"shape": {"type": "sphere"}, "material": "lamp", "translate": [0, 2, 0]})");
  scene.set_material(MaterialId{1},
                     {.bsdf_params = Diffuse{Rgb(0)}, .emission = Rgb(1), .emits_both_sides = true, .opacity = 0.5f});
  scene.settings.spp = 8192;
  expect_within(mean_of(render(scene)), DVec3(0.25 * (0.5 + 0.25)), 0.01);
}

TEST_P(KnownAnswersOfLights, TreeFindsLightsThatOnlyAClearCoatFaces) {
  Scene scene = white_floor(R"(, {"light": {}, "translate": [0, 1, -1]}, {"light": {}, "translate": [0.1, 1, -1]})");
  const Texture tilted{.checker = Checker{{0.5f, 0.05f, 0.72f}, {0.5f, 0.05f, 0.72f}}};
  scene.set_material(MaterialId{0},
                     {.bsdf_params = Principled{.clearcoat = 1, .clearcoat_roughness = 0.3f}, .normal_map = tilted});
  const DVec3 by_tree = mean_of(render(scene));
  scene.settings.light_choice = LightChoice::power;
  EXPECT_GT(by_tree.x, 0.1);
  expect_within(by_tree, mean_of(render(scene)), 0.01);
}

TEST_P(KnownAnswersOfLights, SpotFadesAsItsFalloffSays) {
  const auto lit = [](std::string_view falloff, int tilt) {
    return mean_of(render(white_floor(fmt::format(R"(, {{"translate": [0, 1, 0], "rotate": [0, 0, {}],
        "light": {{"type": "spot", "intensity": 3.1415927, "angle": 120, "blend": 0.5, "falloff": "{}"}}}})",
                                                  tilt, falloff))))
        .x;
  };
  const double ramp = (std::cos(pi * 40 / 180) - 0.5) / (std::cos(pi / 6) - 0.5);
  EXPECT_NEAR(lit("linear", 40), 2 / 3.0, 1e-3);
  EXPECT_NEAR(lit("squared", 40), square(ramp), 1e-3);
  EXPECT_NEAR(lit("smooth", 40), square(ramp) * (3 - 2 * ramp), 1e-3);
  EXPECT_NEAR(lit("smooth", 29), 1, 1e-3);
  EXPECT_EQ(lit("smooth", 61), 0);
}

TEST_P(KnownAnswersOfLights, EnvironmentMapFacesTheWayItIsSaidTo) {
  // In dusk.pfm, red is 0.1 + 1/32 for each column from the left, and blue 0.7 - 1/14 for each row from the top.
  const auto towards = [](const std::string& direction, const std::string& members) {
    return mean_of(render(scene_from(R"({"camera": {"position": [0, 0, 0], "look_at": @, "fov": 0.01},
      "render": {"width": 1, "height": 1, "spp": 4}, "environment": {"image": "images/dusk.pfm" @}})",
                                     {direction, members})));
  };
  const auto at = [](double column, double row) {
    return test::is_near({0.1 + column / 32, 0.3, 0.7 - row / 14}, 1e-3);
  };
  EXPECT_THAT(towards("[0, 0, -1]", ""), at(7.5, 3.5));
  EXPECT_THAT(towards("[-1, 1, 0]", ""), at(3.5, 1.5));
  EXPECT_THAT(towards("[0, 0, -1]", R"(, "rotation": 90)"), at(11.5, 3.5));
  EXPECT_THAT(towards("[0, 0, -1]", R"(, "orientation": [-45, 0, 0])"), at(7.5, 1.5));
}

TEST_P(KnownAnswersOfLights, EnvironmentsThatAreBlackTinyOrDamagedGiveAFiniteImage) {
  const test::TemporaryFolder folder;
  const auto under = [&](const std::vector<Rgb>& texels) {
    Image map(static_cast<uint32_t>(texels.size()), 1);
    std::ranges::copy(texels, map.pixels().begin());
    write_image(folder.path() / "map.pfm", map);
    Renderer renderer(GetParam());
    renderer.update(white_floor("", fmt::format(R"("image": "{}")", (folder.path() / "map.pfm").string())));
    renderer.render();
    EXPECT_EQ(renderer.progress().not_a_number.count, 0);
    return mean_of(renderer.image());
  };
  EXPECT_EQ(under({Rgb(0), Rgb(0)}), DVec3(0));
  expect_within(under({{1, 2, 3}}), {1, 2, 3}, 0.005);
  expect_within(under({Rgb(NAN), Rgb(-5), Rgb(4), Rgb(0)}), DVec3(1), 0.005);
  EXPECT_TRUE(is_finite(Vec3(under({Rgb(1e30f), Rgb(infinity), Rgb(1)}))));
}

TEST_P(KnownAnswersOfLights, EveryStrategyConvergesToTheSameImage) {
  Scene scene = scene_from(R"({
    "camera": {"position": [0, 3, 5], "look_at": [0, 0.3, 0], "fov": 30},
    "render": {"width": 8, "height": 8, "spp": 4096, "max_bounces": 3},
    "environment": {"image": "images/letter.png", "strength": 0.5, "medium": {"scattering": 0.03, "anisotropy": 0.4}},
    "materials": {
      "floor": {"type": "plastic", "roughness": 0.6, "normal_map": {"image": "images/stud.png", "scale": 5}},
      "frost": {"type": "dielectric", "roughness": 0.8},
      "cloth": {"type": "principled", "metallic": 0.4, "roughness": 0.7, "sheen": 0.5, "transmission": 0.5, "thin": true},
      "cloud": {"type": "dielectric", "ior": 1, "medium": {"scattering": [0.5, 1, 2]}},
      "lamp": {"emission": {"image": "images/letter.png", "factor": 2}, "opacity": 0.7, "emits_both_sides": true},
      "ember": {"emission": [3, 1, 0]}, "coals": {"type": "mix", "first": "floor", "second": "ember"}},
    "nodes": [
      {"shape": {"type": "quad", "size": 8}, "material": "floor"},
      {"shape": {"type": "sphere", "radius": 0.6}, "material": "frost", "translate": [-0.8, 0.7, 0.5]},
      {"shape": {"type": "box"}, "material": "cloth", "translate": [0.8, 0.6, 0.5]},
      {"shape": {"type": "box"}, "material": "cloud", "translate": [0, 0.5, -1]},
      {"shape": {"type": "disk", "radius": 1.5}, "material": "lamp", "translate": [-2.5, 2, 0], "rotate": [0, 0, 60]},
      {"shape": {"type": "sphere"}, "material": "coals", "translate": [2.8, 1.5, 0]},
      {"light": {"type": "sun", "angle": 60, "direction": [0, -1, 1]}}]})");
  const Image expected = render(scene);
  for (const Strategy strategy : {Strategy::lights, Strategy::materials}) {
    scene.settings.strategy = strategy;
    const Image image = render(scene);
    EXPECT_NE(image_hash(image), image_hash(expected));
    for (const uint32_t x : {0, 4}) {
      for (const uint32_t y : {0, 4})
        expect_within(mean_of(image, x, y, x + 4, y + 4), mean_of(expected, x, y, x + 4, y + 4), 0.02);
    }
  }
}

TEST_P(KnownAnswersOfLights, TreeHasAQuarterOfTheErrorOfPowerAmongTenThousandLights) {
  Scene scene = test::resized(test::scene_at("assets/lanterns.json"), 48, 27, 256);
  scene.settings.max_bounces = 1;
  scene.settings.seed = 1;
  const Image reference = render(scene);
  scene.settings.spp = 8;
  scene.settings.seed = 2;
  const Image by_tree = render(scene);
  scene.settings.light_choice = LightChoice::power;
  const Image by_power = render(scene);

  const auto error_of = [&](const Image& image) {
    double total = 0;
    for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel)
      total += length_squared(image.pixels()[pixel] - reference.pixels()[pixel]);
    return total;
  };
  RecordProperty("error_ratio", std::to_string(error_of(by_tree) / error_of(by_power)));
  EXPECT_LT(error_of(by_tree), error_of(by_power) / 4);
}

TWINRAY_ON_EACH_DEVICE(KnownAnswersOfCameras);

/// An emitter that fills the left half of the view, 4 metres away.
Scene half_lit(const std::string& camera, const std::string& settings = "") {
  return scene_from(R"({"camera": {"position": [0, 0, 4], "look_at": [0, 0, 0] @},
    "render": {"width": 8, "height": 1, "spp": 4096 @}, "materials": {"lamp": {"color": 0, "emission": 1}},
    "nodes": [{"shape": {"type": "quad", "size": 20}, "material": "lamp", "rotate": [90, 0, 0], "translate": [-10, 0, 0]}]})",
                    {camera, settings});
}

TEST_P(KnownAnswersOfCameras, LensBlursWhatIsOutOfFocus) {
  const std::string lens = R"(, "projection": "orthographic", "size": 8, "fov_axis": "horizontal", "aperture": 1)";
  EXPECT_EQ(image_hash(render(half_lit(lens))), image_hash(render(half_lit(""))));
  // Focused at 2, a point at 4 spreads over a disc of radius 1, which is one pixel. 2 / (3 pi) of an edge spills over.
  const Image blurred = render(half_lit(lens + R"(, "focus_distance": 2)"));
  EXPECT_NEAR(blurred.at(4, 0).x, 2 / (3 * pi), 0.01);
  EXPECT_EQ(blurred.at(5, 0), Rgb(0));
}

TEST_P(KnownAnswersOfCameras, NearPlaneIsFlatAndHidesWhatIsBeforeIt) {
  EXPECT_EQ(image_hash(render(half_lit(R"(, "near_plane": 3.99)"))), image_hash(render(half_lit(""))));
  EXPECT_THAT(render(half_lit(R"(, "near_plane": 4.01)")).pixels(), testing::Each(Rgb(0)));
}

TEST_P(KnownAnswersOfCameras, TransparentBackgroundGivesCoverage) {
  Scene scene = test::resized(half_lit("", R"(, "transparent": true)"), 3, 1, 64);
  scene.environment.color = Rgb(5);
  const Image image = render(scene);
  EXPECT_THAT(image.alpha(), testing::ElementsAre(1, 0.5f, 0));
  EXPECT_THAT(image.pixels(), testing::ElementsAre(Rgb(1), Rgb(0.5f), Rgb(0)));
}

TEST_P(KnownAnswersOfCameras, FireflyClampSparesDirectLight) {
  // In a glowing room of albedo 0.5, the camera sees 8, direct light adds 4, and the next bounces 2 and 1.
  const auto room = [](const std::string& clamp) {
    return mean_of(render(scene_from(R"({"camera": {"position": [0, 0, 0], "look_at": [1, 0, 0]},
      "render": {"width": 2, "height": 2, "spp": 4, "max_bounces": 3, "firefly_clamp": @},
      "materials": {"wall": {"color": 0.5, "emission": 8, "emits_both_sides": true}},
      "nodes": [{"shape": {"type": "sphere"}, "material": "wall"}]})",
                                     {clamp})));
  };
  EXPECT_EQ(room("0"), DVec3(15));
  EXPECT_EQ(room("1.5"), DVec3(14.5));
}

}  // namespace
}  // namespace twinray
