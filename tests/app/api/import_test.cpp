#include "app/session/renderer/exposure.h"
#include "scene/io/gltf_file.h"
#include "scene/io/save.h"
#include "support/devices.h"
#include "support/public_scenes.h"
#include "support/scenes.h"

namespace twinray::test {
namespace {

TWINRAY_ON_EACH_DEVICE(KnownAnswersOfImport);

/// The cards' images have six blocks across and eight down, each half a card wide.
DVec3 block_of(const Image& image, uint32_t column, uint32_t row) {
  return mean_of(image, 8 * column + 1, 8 * row + 1, 8 * column + 7, 8 * row + 7);
}

TEST_P(KnownAnswersOfImport, NoFormatFlipsAnAxisAUvANormalMapOrTheEnvironment) {
  const Scene ours = load_scene(import_folder() / "cards.json").scene;
  const Image expected = render(ours);
  struct Edition {
    std::string extension;
    uint32_t rows;  ///< How many rows of blocks this format has in full.
    bool has_lights, has_environment;
  };
  for (const auto& [extension, rows, has_lights, has_environment] : {Edition{"xml", 8, true, true},
                                                                     {"pbrt", 8, true, true},
                                                                     {"gltf", 5, true, false},
                                                                     {"obj", 5, false, false},
                                                                     {"ply", 3, false, false}}) {
    LoadedScene loaded = load_scene(import_folder() / ("cards." + extension));
    EXPECT_THAT(loaded.warnings, testing::IsEmpty());
    Scene& scene = loaded.scene;
    if (!has_environment) scene.environment = ours.environment;
    if (!has_lights) {
      scene.camera = ours.camera;
      scene.add_node(ours.node(ours.node(Scene::root).children.back()));
    }
    scene.settings = ours.settings;
    for (size_t index = 0; index < scene.materials().size(); ++index) {
      Material material = scene.materials()[index];
      material.relief_model = BumpModel::conserving;  // Mitsuba's is darker, which is no matter of axes.
      scene.set_material(static_cast<MaterialId>(index), material);
    }
    const Image image = render(scene);
    for (uint32_t block = 0; block < 6 * rows; ++block) {
      const auto [row, column] = std::div(static_cast<int>(block), 6);
      // In glTF the camera sees through the back of the second emitter.
      const bool is_culled = extension == "gltf" && row >= 3 && column >= 4;
      EXPECT_THAT(block_of(image, column, row), is_near(block_of(expected, column, is_culled ? 2 : row), 0.02))
          << extension << ", at column " << column << " and row " << row;
    }
  }
}

TEST_P(KnownAnswersOfImport, ThePbrtAndMitsubaCornellBoxesAgree) {
  if (!PublicScene::is_available("cornell-box")) GTEST_SKIP() << "cornell-box is absent from " << data_folder();
  const Image mitsuba = render(resized(load_scene(PublicScene("cornell-box").path()).scene, 32, 32, 4096));
  const Image pbrt =
      render(resized(load_scene(data_folder() / "scenes/pbrt-cornell-box/scene-v4.pbrt").scene, 32, 32, 4096));
  for (uint32_t x = 0; x < 32; x += 8) {
    for (uint32_t y = 0; y < 32; y += 8)
      expect_within(mean_of(pbrt, x, y, x + 8, y + 8), mean_of(mitsuba, x, y, x + 8, y + 8), 0.01);
  }
  EXPECT_GT(pbrt.at(1, 16).x, 4 * pbrt.at(1, 16).y) << "the red wall is on the left";
}

TEST_P(KnownAnswersOfImport, TheCameraAloneSeesThroughACulledBack) {
  // A floor under a sun, and above it something whose front is down.
  for (const std::string shape :
       {R"("shape": {"type": "quad", "size": 4}, "rotate": [180, 0, 0])",
        R"("shape": {"type": "disk", "radius": 2}, "scale": [1, -1, 1])",
        R"("instance": "card", "scale": [4, -1, 4]}, {"instance": "card", "translate": [50, 0, 0])"}) {
    for (const std::string projection : {"perspective", "orthographic"}) {
      const auto seen = [&](const std::string& culls) {
        return mean_of(render(scene_from(
            R"({"camera": {"position": [0, 5, 0], "look_at": [0, 0, 0], "up": [0, 0, 1], "fov": 5, "projection": "@"},
            "render": {"width": 4, "height": 4, "max_bounces": 1}, "prototypes": {"card": {"shape": {"type": "quad"}}},
            "materials": {"lid": {"color": 0, "cull_back": @}, "floor": {"color": 1, "emission": 0.25}},
            "nodes": [{"material": "lid", @}, {"shape": {"type": "quad", "size": 9}, "material": "floor", "translate": [0, -1, 0]}, {"light": {"type": "sun"}}]})",
            {projection, culls, shape})));
      };
      EXPECT_EQ(seen("false"), DVec3(0));
      EXPECT_THAT(seen("true"), is_near(DVec3(0.25))) << "the floor is seen, and is in shadow: " << shape;
    }
  }
}

TEST_P(KnownAnswersOfImport, GainAndBiasComeBeforeTheExponent) {
  const Scene scene = scene_from(
      R"({"camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, 1]}, "render": {"width": 2, "height": 2, "max_bounces": 0},
      "materials": {"it": {"emission": {"checker": {"even": [0, 0.25, 1], "odd": [0, 0.25, 1]}, "gain": -2, "bias": 1, "exponent": 2, "factor": 4}}},
      "nodes": [{"shape": {"type": "quad", "size": 9}, "material": "it"}]})");
  EXPECT_THAT(mean_of(render(scene)), is_near({4, 1, 0}, 1e-5));
}

Scene scene_of(const GltfFile& file, uint32_t spp) {
  const TemporaryFolder folder;
  return resized(load_scene(folder.write("a.glb", file.bytes())).scene, 16, 16, spp);
}

TEST_P(KnownAnswersOfImport, ABareGlassModelIsFramedLitAndSeenThrough) {
  GltfFile file;
  file.members["meshes"] =
      R"([{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}, {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}])";
  file.members["materials"] = R"([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}},
      {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}, "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}])";
  file.members["nodes"] = R"([{"mesh": 0}, {"mesh": 1, "translation": [0, 0, 0.05]}])";
  const Image image = render(scene_of(file, 256));
  const DVec3 within = mean_of(image, 5, 8, 7, 10);
  EXPECT_GT(within.x, 0.3);
  EXPECT_LT(within.y, 0.15);
  EXPECT_NEAR(image.at(15, 0).x, image.at(15, 0).y, 1e-6) << "the backdrop is grey";
  EXPECT_GT(image.at(15, 0).y, 0.1);
}

TEST_P(KnownAnswersOfImport, ASmallEmissiveMeshIsSampledAsALightAndExposed) {
  // An emitter of 0.005 square metres, 2 m in front of a matte wall.
  GltfFile file;
  file.members["meshes"] =
      R"([{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}, {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}])";
  file.members["materials"] =
      R"([{"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}},
      {"emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 80000}}}])";
  file.members["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 0.02}}])";
  file.members["nodes"] =
      R"([{"mesh": 0, "translation": [-2, -2, 0], "scale": [9, 9, 9]}, {"mesh": 1, "translation": [0, 0, 2], "scale": [0.1, 0.1, -0.1]},
      {"camera": 0, "translation": [0, 0, 1]}])";
  const Scene scene = scene_of(file, 4);
  const double radiance = 80000 * 0.005 / 4 / std::numbers::pi;
  const Image image = render(scene);
  EXPECT_THAT(image.pixels(), testing::Each(is_near(DVec3(radiance), 0.02 * radiance)));
  EXPECT_NEAR(radiance * std::exp2(meter_exposure(scene)), 0.6, 0.03);
}

TEST(Import, EveryModelRendersTheSameBitsOnceSaved) {
  std::vector<std::filesystem::path> files;
  for (const auto& folder : {import_folder(), data_folder() / "gltf", data_folder() / "meshes"}) {
    if (!exists(folder)) continue;
    for (const std::filesystem::path& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (std::ranges::count(scene_extensions(), file.extension().string()) > 0) files.push_back(file);
    }
  }
  ASSERT_GE(files.size(), 6);
  const TemporaryFolder folder;
  for (const std::filesystem::path& file : files) {
    const Scene scene = resized(load_scene(file, {{.time = 0.7f}}).scene, 20, 16, 2);
    save_scene(scene, folder.path() / "saved.json");
    EXPECT_EQ(image_hash(render(load_scene(folder.path() / "saved.json").scene, Device::cpu)),
              image_hash(render(scene, Device::cpu)))
        << file;
  }
}

}  // namespace
}  // namespace twinray::test
