// Finding lights through glass.

#include <utility>
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

TWINRAY_ON_EACH_DEVICE(KnownAnswersOfGlass);

const std::string thin_pane = R"({"shape": {"type": "quad", "size": 40}, "material": "thin", "translate": [0, 1, 0]},)";
const std::string solid_pane =
    R"({"shape": {"type": "box", "size": [40, 0.1, 40]}, "material": "solid", "translate": [0, 1, 0]},)";

/// The camera is below the glass. The floor is so dark that the glass reflects next to none of its light back.
Scene floor_under(const std::string& glass, const std::string& light, const std::string& settings = "") {
  return test::scene_from(R"({"camera": {"position": [0, 0.1, 0.1], "look_at": [0, 0, 0], "fov": 0.1},
    "render": {"width": 4, "height": 4, "spp": 256, "max_bounces": 12 @},
    "materials": {"dark": {"color": 0.001}, "thin": {"type": "dielectric", "thin": true}, "solid": {"type": "dielectric"},
                  "red": {"type": "dielectric", "thin": true, "color": [1, 0.5, 0.25]},
                  "hazy": {"type": "dielectric", "roughness": 0.04}, "dense": {"type": "dielectric", "ior": 2},
                  "rough": {"type": "dielectric", "thin": true, "roughness": 0.3}},
    "nodes": [{"shape": {"type": "quad"}, "material": "dark"}, @ @]})",
                          {settings, glass, light});
}

/// What a sheet of glass of index 1.5 transmits, with all reflections between its faces.
double transmittance_of_sheet(double cosine) {
  const double inside = std::sqrt(1 - (1 - square(cosine)) / 2.25);
  const double reflectance = (square((cosine - 1.5 * inside) / (cosine + 1.5 * inside)) +
                              square((1.5 * cosine - inside) / (1.5 * cosine + inside))) /
                             2;
  return (1 - reflectance) / (1 + reflectance);
}

TEST_P(KnownAnswersOfGlass, APaneTakesItsFresnelLossFromTheSun) {
  for (const auto& [direction, cosine] : {std::pair{"[0, -1, 0]", 1.0}, {"[24, -7, 0]", 0.28}}) {
    const std::string sun = std::string(R"({"light": {"type": "sun", "angle": 0.5, "direction": )") + direction + "}}";
    const DVec3 bare = test::mean_of(render(floor_under("", sun)));
    for (const std::string& pane : {thin_pane, solid_pane}) {
      SCOPED_TRACE(pane + sun);
      test::expect_within(test::mean_of(render(floor_under(pane, sun))) / bare, DVec3(transmittance_of_sheet(cosine)),
                          0.01);
    }
  }
}

TEST_P(KnownAnswersOfGlass, ShadowRaysAndPathsFindTheSameLight) {
  const std::string sun = R"({"light": {"type": "sun", "angle": 60, "direction": [1, -2, 0]}})";
  const std::string tinted = R"({"shape": {"type": "quad", "size": 40}, "material": "red", "translate": [0, 2, 0]},)";
  const std::string ball = R"({"shape": {"radius": 0.4}, "material": "solid", "translate": [-0.3, 0.5, 0]},)";
  for (const std::string& glass : {thin_pane + tinted, solid_pane + tinted, solid_pane + ball}) {
    SCOPED_TRACE(glass);
    Scene scene = floor_under(glass, sun);
    scene.settings.spp = 2048;
    const DVec3 by_both = test::mean_of(render(scene));
    scene.settings.strategy = Strategy::materials;
    test::expect_within(by_both, test::mean_of(render(scene)), 0.02);
  }
}

TEST_P(KnownAnswersOfGlass, SlightlyRoughGlassLetsSmallLightsInAtFewSamples) {
  const std::string bulb = R"({"shape": {"radius": 0.3}, "material": "thin", "translate": [0, 2, 0]},)";
  const std::string lamp = R"({"light": {"type": "point"}, "translate": [0, 2, 0]})";
  const std::string sun = R"({"light": {"type": "sun", "angle": 0.5}})";
  for (const auto& [glass, light] : {std::pair{thin_pane, sun},
                                     {solid_pane, sun},
                                     {solid_pane, R"({"light": {"type": "sun"}})"},
                                     {thin_pane, lamp},
                                     {bulb, lamp}}) {
    const DVec3 bare = test::mean_of(render(floor_under("", light)));
    for (const float roughness : {0.011f, 0.04f, 0.1f}) {
      SCOPED_TRACE(glass + light + std::to_string(roughness));
      Scene scene = floor_under(glass, light);
      scene.settings.spp = 2048;
      for (uint32_t index = 0; index < scene.materials().size(); ++index) {
        Material material = scene.materials()[index];
        if (auto* dielectric = std::get_if<Dielectric>(&material.bsdf_params)) dielectric->roughness = roughness;
        scene.set_material(static_cast<MaterialId>(index), material);
      }
      // What a bulb reflects comes out on its other side.
      test::expect_within(test::mean_of(render(scene)) / bare, DVec3(glass == bulb ? 1 : transmittance_of_sheet(1)),
                          0.04);
    }
  }
}

TEST_P(KnownAnswersOfGlass, AFaintLampInARoughBulbAddsNoNoise) {
  const auto variance_with = [&](const std::string& lamp) {
    Scene scene = floor_under(R"({"shape": {"radius": 0.3}, "material": "rough", "translate": [0, 2, 0]},)", lamp);
    scene.environment.color = Rgb(1);
    const Image image = render(test::resized(scene, 32, 32, 1));
    double total = 0;
    for (const Rgb pixel : image.pixels()) total += square(pixel.x / 0.001 - 1);
    return total / static_cast<double>(image.pixels().size());
  };
  EXPECT_LT(variance_with(R"({"light": {"type": "point", "intensity": 0.001}, "translate": [0, 2, 0]})"),
            variance_with("{}") + 0.01);
}

TEST_P(KnownAnswersOfGlass, TheSunOfAnEnvironmentMapIsFoundThroughRoughGlass) {
  Image map(512, 256);
  map.pixels()[40 * 512 + 100] = Rgb(10000);
  const auto lit_through = [&](const std::string& glass) {
    Scene scene = floor_under(glass, "{}");
    scene.settings.spp = 2048;
    scene.environment.image = std::make_shared<const TextureImage>(texels_of(map));
    scene.environment.rotation = 70;
    return test::mean_of(render(scene));
  };
  test::expect_within(
      lit_through(R"({"shape": {"type": "box", "size": [40, 0.1, 40]}, "material": "hazy", "translate": [0, 1, 0]},)"),
      lit_through(solid_pane), 0.04);
}

std::string sheet(const std::string& material, const std::string& height) {
  return R"({"rotate": [0.3, 20, 0.2], "children": [{"shape": {"type": "box", "size": [40, 0.1, 40]}, "material": ")" +
         material + R"(", "translate": [0, )" + height + ", 0]}]},";
}

TEST_P(KnownAnswersOfGlass, TheSunPassesSheetsThatTouchOrOverlap) {
  const std::string sun = R"({"light": {"type": "sun", "angle": 0.5}})";
  const DVec3 bare = test::mean_of(render(floor_under("", sun)));

  // Head on, the ratios of reflectance to transmittance of parallel boundaries add up.
  const auto through = [](std::initializer_list<double> etas) {
    double total = 1;
    for (const double eta : etas) total += square(eta - 1) / (4 * eta);
    return 1 / total;
  };
  for (const auto& [second, expected] : {std::pair{sheet("solid", "1.1"), through({1.5, 1.5})},
                                         {sheet("dense", "1.1"), through({1.5, 2 / 1.5, 2})},
                                         {sheet("dense", "1.100002"), through({1.5, 2 / 1.5, 2})},
                                         {sheet("solid", "1.05"), through({1.5, 1.5, 1.5, 1.5})},
                                         {sheet("solid", "1.2"), through({1.5, 1.5, 1.5, 1.5})}}) {
    SCOPED_TRACE(second);
    test::expect_within(test::mean_of(render(floor_under(sheet("solid", "1") + second, sun))) / bare, DVec3(expected),
                        0.012);
  }
}

TEST_P(KnownAnswersOfGlass, TwoHalvesOfABlockLookLikeTheWhole) {
  const auto seen_through = [&](std::initializer_list<Bounds> blocks, bool is_one_mesh) {
    Scene scene = test::scene_from(R"({"camera": {"position": [2, 1.5, 4], "look_at": [0, 0, 0], "fov": 20},
      "render": {"width": 12, "height": 12, "spp": 1024, "max_bounces": 20, "roulette_after": 20}, "environment": {"color": 1},
      "nodes": [{"shape": {"type": "quad", "size": 6}, "translate": [3, -1, 0]}]})");
    const MaterialId glass = scene.add_material({.bsdf_params = Dielectric{}, .medium = Medium{Rgb(0.5f)}});
    MeshData mesh;
    for (const Bounds& block : blocks) {
      for (uint32_t face = 0; face < unit_box()->triangle_count(); ++face) {
        const auto [a, b, c] = unit_box()->triangle(face);
        const auto placed = [&](Vec3 corner) { return block.center() + corner * block.size(); };
        test::add_triangle(mesh, {placed(a), placed(b), placed(c)});
      }
      if (!is_one_mesh) scene.add_node({.shape = test::share(std::exchange(mesh, {})), .material = glass});
    }
    if (is_one_mesh) scene.add_node({.shape = test::share(mesh), .material = glass});
    return render(scene);
  };
  const Image whole = seen_through({{Vec3(-0.5f), Vec3(0.5f)}}, true);
  for (const auto& [is_one_mesh, gap] : {std::pair{false, 0.0f}, {true, 0.0f}, {false, 5e-7f}, {false, -2e-6f}}) {
    const Image halves =
        seen_through({{Vec3(-0.5f), {0.25f, 0.5f, 0.5f}}, {{0.25f + gap, -0.5f, -0.5f}, Vec3(0.5f)}}, is_one_mesh);
    for (size_t pixel = 0; pixel < whole.pixels().size(); ++pixel)
      ASSERT_NEAR(halves.pixels()[pixel].x, whole.pixels()[pixel].x, 0.01) << pixel << " " << is_one_mesh << gap;
  }
}

TEST_P(KnownAnswersOfGlass, APaneIsFoundInAMeshThatIsMostlyCurved) {
  const std::string sun = R"({"light": {"type": "sun", "angle": 0.5}})";
  MeshData mesh = test::globe(24, 24);
  for (Vec3& position : mesh.positions) position = position * 3.0f + Vec3(50, 0, 0);
  for (const float side : {-1.0f, 1.0f}) {
    test::add_triangle(mesh,
                       {{-2 * side, 1 + 0.01f * side, 1}, {2 * side, 1 + 0.01f * side, 1}, {0, 1 + 0.01f * side, -2}});
    mesh.normals.insert(mesh.normals.end(), 3, {0, side, 0});
  }
  Scene scene = floor_under("", sun);
  const DVec3 bare = test::mean_of(render(scene));
  scene.add_node({.shape = test::share(mesh), .material = scene.add_material({.bsdf_params = Dielectric{}})});
  test::expect_within(test::mean_of(render(scene)) / bare, DVec3(transmittance_of_sheet(1)), 0.01);
}

TEST_P(KnownAnswersOfGlass, APointLightPassesWhatTheSceneSays) {
  const std::string lamp = R"({"light": {"type": "point"}, "translate": [0, 2, 0]})";
  const std::string bulb = R"({"shape": {"radius": 0.3}, "material": "solid", "translate": [0, 2, 0]},)";
  const std::string frosted = R"({"shape": {"type": "quad"}, "material": "rough", "translate": [0, 1, 0]},)";
  const double bare = test::mean_of(render(floor_under("", lamp))).x;
  const auto passed = [&](const std::string& glass, const std::string& kind) {
    const std::string settings = R"(, "delta_lights_pass": ")" + kind + '"';
    Scene scene = floor_under(glass, lamp, settings);
    scene.settings.max_bounces = 1;
    return test::mean_of(render(scene)).x / bare;
  };
  EXPECT_NEAR(passed(thin_pane, "glass"), transmittance_of_sheet(1), 1e-3);
  EXPECT_NEAR(passed(thin_pane, "thin_glass"), transmittance_of_sheet(1), 1e-3);
  EXPECT_EQ(passed(thin_pane, "nothing"), 0);
  EXPECT_NEAR(passed(bulb, "glass"), 0.96, 1e-3);
  EXPECT_EQ(passed(bulb, "thin_glass"), 0);
  EXPECT_EQ(passed(frosted, "glass"), passed(frosted, "nothing")) << "rough glass samples the light itself";
}

}  // namespace
}  // namespace twinray
