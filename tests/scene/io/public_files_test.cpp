#include "scene/io/loading.h"
#include "support/public_scenes.h"

namespace twinray::test {
namespace {

using testing::IsEmpty;

struct Published {
  std::string name;
  uint64_t triangles;
  size_t warnings = 0;
};

TEST(PublicFiles, HaveTheirPublishedTriangleCounts) {
  if (!exists(data_folder() / "gltf")) GTEST_SKIP() << data_folder() << " is absent";
  const std::vector<Published> files{{"gltf/BoxInterleaved/BoxInterleaved.glb", 12},
                                     {"gltf/SimpleSparseAccessor/SimpleSparseAccessor.gltf", 12},
                                     {"gltf/TriangleWithoutIndices/TriangleWithoutIndices.gltf", 1},
                                     {"gltf/MeshPrimitiveModes/MeshPrimitiveModes.gltf", 16, 1},
                                     {"gltf/NegativeScaleTest/NegativeScaleTest.glb", 7724},
                                     {"gltf/OrientationTest/OrientationTest.glb", 524},
                                     {"gltf/MultiUVTest/MultiUVTest.gltf", 12},
                                     {"gltf/VertexColorTest/VertexColorTest.glb", 36},
                                     {"gltf/AlphaBlendModeTest/AlphaBlendModeTest.glb", 61},
                                     {"gltf/NormalTangentMirrorTest/NormalTangentMirrorTest.glb", 5240},
                                     {"gltf/TextureSettingsTest/TextureSettingsTest.glb", 72},
                                     {"gltf/Unicode❤♻Test/Unicode❤♻Test.gltf", 2},
                                     {"gltf/Box With Spaces/Box With Spaces.gltf", 12},
                                     {"gltf/Cameras/Cameras.gltf", 2},
                                     {"gltf/BoxAnimated/BoxAnimated.glb", 254},
                                     {"gltf/RiggedSimple/RiggedSimple.glb", 188},
                                     {"gltf/AnimatedMorphCube/AnimatedMorphCube.gltf", 12},
                                     {"gltf/SimpleInstancing/SimpleInstancing.glb", 1500},
                                     {"gltf/MorphPrimitivesTest/MorphPrimitivesTest.gltf", 32},
                                     {"gltf/TextureTransformTest/TextureTransformTest.gltf", 24},
                                     {"gltf/EmissiveStrengthTest/EmissiveStrengthTest.glb", 90},
                                     {"gltf/TransmissionRoughnessTest/TransmissionRoughnessTest.glb", 77792},
                                     {"gltf/AttenuationTest/AttenuationTest.glb", 292},
                                     {"gltf/SpecularTest/SpecularTest.glb", 44828},
                                     {"gltf/ClearCoatTest/ClearCoatTest.glb", 37116},
                                     {"gltf/GlamVelvetSofa/GlamVelvetSofa.glb", 4196},
                                     {"gltf/GlassVaseFlowers/GlassVaseFlowers.glb", 14036},
                                     {"gltf/JapaneseBridgeGarden/scene.glb", 21883},
                                     {"gltf/BoxWebP/box-textured-separate.gltf", 12},
                                     {"meshes/assimp/spider.obj", 1368},
                                     {"meshes/assimp/concave_polygon.obj", 64},
                                     {"meshes/assimp/regr01.obj", 2710},
                                     {"meshes/assimp/cube_with_vertexcolors.obj", 12},
                                     {"meshes/assimp/cube_binary_header_with_RN_newline.ply", 12},
                                     {"meshes/trimesh/fuze.obj", 1000},
                                     {"meshes/trimesh/fuze.ply", 1000},
                                     {"meshes/trimesh/quadknot.obj", 2880, 1},
                                     {"meshes/trimesh/wallhole.obj", 66, 1},
                                     {"meshes/trimesh/rabbit.obj", 1252},
                                     {"meshes/trimesh/suzanne.ply", 968},
                                     {"meshes/tinyobjloader/cornell_box.obj", 36},
                                     {"meshes/draco/Box.ply", 12, 1},
                                     {"meshes/draco/test_pos_color_ascii.ply", 224},
                                     {"meshes/happly/platonic_shelf_big_endian.ply", 80},
                                     {"meshes/happly/platonic_shelf_ascii.ply", 80},
                                     {"scenes/pbrt-cornell-box/scene-v4.pbrt", 36},
                                     {"scenes/pbrt-veach-mis/scene-v4.pbrt", 52}};
  for (const auto& [name, triangles, warnings] : files) {
    const LoadedScene loaded = load_scene(data_folder() / name);
    EXPECT_EQ(summarize(loaded.scene).triangles, triangles) << name;
    EXPECT_THAT(loaded.warnings, testing::SizeIs(warnings)) << name;
  }
}

struct PublishedScene {
  std::string name;
  uint64_t triangles, lights;
  std::string file = "scene.xml";
};

using PublicScenes = testing::TestWithParam<PublishedScene>;

TEST_P(PublicScenes, HaveTheirPublishedCounts) {
  const auto& [name, triangles, lights, file] = GetParam();
  if (!PublicScene::is_available(name)) GTEST_SKIP() << name << " is absent from " << data_folder();
  const LoadedScene loaded = load_scene(PublicScene(name, file).path());
  const SceneSummary summary = summarize(loaded.scene);
  EXPECT_EQ(summary.triangles, triangles);
  EXPECT_EQ(summary.lights, lights);
  EXPECT_THAT(loaded.warnings, IsEmpty());
  EXPECT_THAT(summary.warnings, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, PublicScenes,
                         testing::Values(PublishedScene{"cornell-box", 0, 1}, PublishedScene{"veach-mis", 0, 3},
                                         PublishedScene{"veach-ajar", 382'688, 1},
                                         PublishedScene{"staircase", 262'661, 1},
                                         PublishedScene{"kitchen", 1'443'509, 4},
                                         PublishedScene{"coffee", 235'271, 3, "scene-v4.pbrt"}),
                         [](const auto& test) {
                           std::string name = test.param.name;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace twinray::test
