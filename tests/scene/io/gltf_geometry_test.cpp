#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "scene/io/gltf_file.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using GltfGeometry = GltfTest;
using GltfMotion = GltfTest;

const std::vector<Vec3> triangle_corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

TEST_F(GltfGeometry, StripsAndFansKeepTheirFronts) {
  file.add<Vec3>({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, "VEC3");
  file.add<uint8_t>({0, 1, 3, 2}, "SCALAR", 5121);
  for (const std::string mode : {R"("mode": 5)", R"("mode": 6, "indices": 3)"}) {
    file.set_primitive(R"("attributes": {"POSITION": 2}, )" + mode);
    const Scene scene = read();
    ASSERT_EQ(mesh_of(scene).triangle_count(), 2);
    for (const uint32_t index : {0, 1}) EXPECT_EQ(mesh_of(scene).triangle(index).area_normal(), Vec3(0, 0, 1)) << mode;
  }
}

TEST_F(GltfGeometry, ReadsInterleavedAndQuantizedAttributes) {
  file.add_view(bytes_of<int16_t>({0, 0, 0, 0, 0, 0, 300, 0, 0, 0, 32767, -32768, 0, -7, 0, 0, 0, 0}),
                R"(, "byteStride": 12)");
  file.add_accessor(R"("bufferView": 2, "componentType": 5122, "count": 3, "type": "VEC3")");
  file.add_accessor(
      R"("bufferView": 2, "byteOffset": 8, "componentType": 5122, "normalized": true, "count": 3, "type": "VEC2")");
  file.add<glm::u8vec3>({{255, 0, 51}, {}, {}}, "VEC3", 5121, R"(, "normalized": true)");
  file.set_primitive(R"("attributes": {"POSITION": 2, "TEXCOORD_0": 3, "COLOR_0": 4})");
  const Scene scene = read();
  EXPECT_THAT(mesh_of(scene).data().positions, ElementsAre(Vec3(0), Vec3(300, 0, 0), Vec3(0, -7, 0)));
  EXPECT_EQ(mesh_of(scene).data().uvs.at(1), Vec2(1, -1));
  EXPECT_EQ(mesh_of(scene).data().colors.at(0), Vec4(1, 0, 0.2f, 1));
  EXPECT_TRUE(bsdf_of<Principled>(scene).color.texture->vertex_color);
}

TEST_F(GltfGeometry, ASparseAccessorChangesAViewOrZeros) {
  file.add_view(bytes_of<uint16_t>({2}));
  file.add_view(bytes_of<float>({0, 5, 0}));
  const std::string sparse = R"("componentType": 5126, "count": 3, "type": "VEC3",
      "sparse": {"count": 1, "indices": {"bufferView": 2, "componentType": 5123}, "values": {"bufferView": 3}})";
  file.add_accessor(R"("bufferView": 0, )" + sparse);
  file.add_accessor(sparse);
  file.set_primitive(R"("attributes": {"POSITION": 2, "NORMAL": 3})");
  const Scene scene = read();
  EXPECT_THAT(mesh_of(scene).data().positions, ElementsAre(Vec3(0), Vec3(1, 0, 0), Vec3(0, 5, 0)));
  EXPECT_THAT(mesh_of(scene).data().normals, ElementsAre(Vec3(0), Vec3(0), Vec3(0, 5, 0)));
}

TEST_F(GltfGeometry, ReadsMeshopt) {
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, sizeof(Vec3)));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), triangle_corners.data(), 3, sizeof(Vec3)));
  const auto view_of = [&](uint64_t count) {
    return file.add_view(bytes_of(packed),
                         fmt::format(R"(, "extensions": {{"EXT_meshopt_compression": {{"buffer": 0, "byteOffset": {},
        "byteLength": {}, "byteStride": 12, "count": {}, "mode": "ATTRIBUTES"}}}})",
                                     file.size_of_buffer(), packed.size(), count));
  };
  file.add_accessor(fmt::format(R"("bufferView": {}, "componentType": 5126, "count": 3, "type": "VEC3")", view_of(3)));
  file.set_primitive(R"("attributes": {"POSITION": 2})");
  EXPECT_EQ(mesh_of(read()).data().positions, triangle_corners);
  view_of(4'000'000'000);
  EXPECT_THAT(error(), HasSubstr(R"("count" is more than the data can hold)"));
}

TEST_F(GltfGeometry, ReadsDraco) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), triangle_corners.data(), &triangle_corners[1],
                                    &triangle_corners[2]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());

  file.add_accessor(R"("componentType": 5126, "count": 3, "type": "VEC3")");
  const auto use = [&](size_t size) {
    file.set_primitive(fmt::format(R"("attributes": {{"POSITION": 2}}, "extensions": {{"KHR_draco_mesh_compression":
        {{"bufferView": {}, "attributes": {{"POSITION": 0}}}}}})",
                                   file.add_view({packed.data(), size})));
  };
  use(packed.size());
  const Scene scene = read();
  EXPECT_THAT(mesh_of(scene).data().positions, testing::UnorderedElementsAreArray(triangle_corners));
  EXPECT_EQ(mesh_of(scene).triangle(0).area_normal(), Vec3(0, 0, 1));
  use(packed.size() / 2);
  EXPECT_THAT(error(), HasSubstr("the Draco data are damaged"));
}

TEST_F(GltfGeometry, NodesAndGpuInstancesShareTheirMesh) {
  file.add<Vec3>({{0, 0, 1}, {0, 0, 2}}, "VEC3");
  file.add<Vec4>({{0, 0, 0, 1}, {0, 0, 1, 1}}, "VEC4");
  file.members["nodes"] = R"([{"mesh": 0}, {"mesh": 0, "scale": [2, 2, 2],
      "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2, "ROTATION": 3}}}}])";
  const Scene scene = read();
  EXPECT_EQ(summarize(scene).triangles, 3);
  EXPECT_EQ(&mesh_of(scene, 0), &mesh_of(scene, 2));
  EXPECT_THAT(corner_in_world(scene, 1, 1), is_near({2, 0, 2}));
  EXPECT_THAT(corner_in_world(scene, 1, 2), is_near({0, 2, 4}));
}

TEST_F(GltfGeometry, ScenesAreChosenByNameOrIndex) {
  file.members["nodes"] =
      R"([{"mesh": 0}, {"mesh": 0}, {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}])";
  file.members["scenes"] = R"([{"name": "café", "nodes": [0, 2]}, {"nodes": [0, 1]}])";
  file.members["scene"] = "1";
  EXPECT_EQ(summarize(read()).triangles, 2);
  EXPECT_EQ(summarize(read({.choices = {.scene = "café"}})).triangles, 1);
  EXPECT_EQ(summarize(read({.choices = {.scene = "0"}})).triangles, 1);
  EXPECT_THAT(error_from([&] { read({.choices = {.scene = "cafe"}}); }),
              HasSubstr(R"(unknown scene "cafe"; did you mean "café"?)"));
}

TEST_F(GltfGeometry, WhatIsOutOfRangeIsRefusedBeforeAllocating) {
  const auto error_with = [&](size_t accessor, const std::string& as = "POSITION") {
    file.set_primitive(as == "indices" ? fmt::format(R"("attributes": {{"POSITION": 0}}, "indices": {})", accessor)
                                       : fmt::format(R"("attributes": {{{}"{}": {}}})",
                                                     as == "POSITION" ? "" : R"("POSITION": 0, )", as, accessor));
    return error();
  };
  const std::string vectors = R"("componentType": 5126, "type": "VEC3", )";
  EXPECT_THAT(error_with(7), HasSubstr("there is no accessor 7; the file has 2, counted from 0"));
  EXPECT_THAT(error_with(1), HasSubstr(R"("POSITION" cannot be an accessor of type VEC2)"));
  EXPECT_THAT(error_with(file.add_accessor(vectors + R"("bufferView": 0, "count": 4000000000)")),
              HasSubstr("over the limit"));
  EXPECT_THAT(error_with(2, "NORMAL"),
              HasSubstr("4000000000 elements end at byte 48000000000, but its buffer view has 36"));
  EXPECT_THAT(error_with(file.add_accessor(vectors + R"("count": 1000000000)")),
              HasSubstr("more than a file of this size can need"));
  EXPECT_THAT(error_with(file.add_accessor(vectors + R"("bufferView": 0, "count": 2)"), "NORMAL"),
              HasSubstr("has 2 elements, but the primitive has 3"));
  EXPECT_THAT(error_with(file.add<uint32_t>({0, 1, 3}, "SCALAR", 5125), "indices"),
              HasSubstr("there is no vertex 3; the primitive has 3"));
}

TEST_F(GltfGeometry, NodesMustFormTrees) {
  file.members["nodes"] = R"([{"children": [1]}, {"children": [0]}])";
  EXPECT_THAT(error(), HasSubstr(R"("nodes" contain each other)"));
  file.members["nodes"] = R"([{"children": [1, 1]}, {}])";
  EXPECT_THAT(error(), HasSubstr("node 1 has more than one parent"));
  std::string chain;
  for (int node = 1; node < 100'000; ++node) chain += fmt::format(R"({{"children": [{}]}}, )", node);
  file.members["nodes"] = "[" + chain + "{}]";
  EXPECT_THAT(error(), HasSubstr("limit of 256 levels"));
}

TEST_F(GltfGeometry, AGlbThatIsCutShortAnywhereIsRefused) {
  const std::string whole = file.bytes();
  for (size_t length = 0; length < whole.size(); length += 7) {
    EXPECT_THAT(error_loading("a.glb", whole.substr(0, length)), testing::StartsWith("a.glb:"));
  }
}

TEST_F(GltfGeometry, AnUnknownExtensionIsAnErrorOnlyIfRequired) {
  file.members["extensionsUsed"] = R"(["ACME_fur"])";
  EXPECT_THAT(load("a.glb", file.bytes()).warnings, ElementsAre(HasSubstr(R"(the extension "ACME_fur" is ignored)")));
  file.members["extensionsRequired"] = R"(["ACME_fur"])";
  EXPECT_THAT(error(), HasSubstr(R"(the required extension "ACME_fur" cannot be read)"));
}

TEST_F(GltfGeometry, BuffersAreFoundByEscapedNamesAndNeverOnANetwork) {
  const auto with_uri = [](std::string_view uri) {
    return fmt::format(R"({{"asset": {{"version": "2.0"}},
"buffers": [{{"byteLength": 36, "uri": "{}"}}], "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "nodes": [{{"mesh": 0}}],
"accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
"meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}]}})",
                       uri);
  };
  folder.write("mes modèles/é 1.bin", bytes_of(triangle_corners));
  folder.write("100%25.bin", bytes_of(triangle_corners));
  for (const std::string& text : whitespace_variants(with_uri("%C3%A9%201.bin"))) {
    EXPECT_EQ(mesh_of(load("mes modèles/A.GLTF", text).scene).data().positions, triangle_corners);
  }
  EXPECT_THAT(load("a.gltf", with_uri("100%25.bin")).warnings, IsEmpty());
  expect_refusals("a.gltf",
                  {{with_uri("b.bin"), ":2:39: cannot read b.bin: No such file or directory"},
                   {with_uri("https://host.invalid/b.bin"),
                    R"(:2:39: "https://host.invalid/b.bin" is a URL, and only files are read)"},
                   {with_uri("data:;base64,AAA*"), R"(:2:39: "uri" is not valid base64)"},
                   {with_uri("data:;base64,AAAA"), ":2:78: the buffer view ends at byte 36, but its buffer has 3"},
                   {R"({"asset": {"version": "1.0"}})", R"(:1:23: "version" is "1.0", but only glTF 2 can be read)"}});
}

/// Returns an animation of node 0, with keys at 1 and 3 seconds, which must be accessor 2.
std::string animation(std::string_view path, size_t output, std::string_view method = "LINEAR",
                      std::string_view name = "") {
  return fmt::format(R"({{"name": "{}", "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "{}"}}}}],
      "samplers": [{{"input": 2, "output": {}, "interpolation": "{}"}}]}})",
                     name, path, output, method);
}

TEST_F(GltfMotion, InterpolatesInEachWayAndHoldsTheEnds) {
  file.add<float>({1, 3}, "SCALAR");
  const auto origin_at = [&](const std::string& played, std::optional<float> time, uint32_t vertex = 0) {
    file.members["animations"] = "[" + played + "]";
    return corner_in_world(read({.time = time}), vertex);
  };
  const size_t line = file.add<Vec3>({{0, 0, 4}, {0, 0, 8}}, "VEC3");
  EXPECT_THAT(origin_at(animation("translation", line), std::nullopt), is_near({0, 0, 0}));
  EXPECT_THAT(origin_at(animation("translation", line), 0), is_near({0, 0, 4}));
  EXPECT_THAT(origin_at(animation("translation", line), 1.5f), is_near({0, 0, 5}));
  EXPECT_THAT(origin_at(animation("translation", line), 9), is_near({0, 0, 8}));
  EXPECT_THAT(origin_at(animation("translation", line, "STEP"), 2.9f), is_near({0, 0, 4}));

  // z = (t - 1)^3, whose slope is 0 and then 12.
  const size_t cube = file.add<Vec3>({Vec3(9), Vec3(0), Vec3(0), {0, 0, 12}, {0, 0, 8}, Vec3(9)}, "VEC3");
  EXPECT_THAT(origin_at(animation("translation", cube, "CUBICSPLINE"), 1.5f), is_near({0, 0, 0.125}));

  // 120 degrees about Z, given the long way round. A quarter of that is 30.
  const size_t turn = file.add<Vec4>({{0, 0, 0, 1}, {0, 0, -0.8660254f, -0.5f}}, "VEC4");
  EXPECT_THAT(origin_at(animation("rotation", turn), 1.5f, 1), is_near({0.8660254, 0.5, 0}));

  const std::string both = animation("translation", line) + "," + animation("translation", cube, "CUBICSPLINE", "hop");
  EXPECT_THAT(origin_at(both, 2), is_near({0, 0, 6}));
  EXPECT_THAT(corner_in_world(read({.choices = {.animation = "hop"}, .time = 2}), 0), is_near({0, 0, 1}));
}

TEST_F(GltfMotion, MorphTargetsTakeTheMeshsWeightsTheNodesOrTheAnimations) {
  file.add<float>({1, 3}, "SCALAR");
  file.add<Vec3>({{0, 0, 1}, {}, {}}, "VEC3");
  file.add<Vec3>({{0, 0, 10}, {}, {}}, "VEC3");
  file.members["animations"] = "[" + animation("weights", file.add<float>({0, 0, 1, 1}, "SCALAR")) + "]";
  file.members["meshes"] =
      R"([{"weights": [1, 0], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 3}, {"POSITION": 4}]}]}])";
  file.members["nodes"] = R"([{"mesh": 0}, {"mesh": 0, "weights": [0, 0.5]}])";
  EXPECT_THAT(corner_in_world(read(), 0, 0), is_near({0, 0, 1}));
  EXPECT_THAT(corner_in_world(read(), 0, 1), is_near({0, 0, 5}));
  EXPECT_THAT(corner_in_world(read({.time = 2}), 0, 0), is_near({0, 0, 5.5}));
}

TEST_F(GltfMotion, PlayingGivesThePosesOfReadingAtEachTime) {
  file.add<float>({1, 3}, "SCALAR");
  file.add<glm::u8vec4>({{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}}, "VEC4", 5121);
  file.add<Vec4>({{1, 0, 0, 0}, {1, 0, 0, 0}, {0.5f, 0.5f, 0, 0}}, "VEC4");
  file.members["animations"] = "[" + animation("translation", file.add<Vec3>({{0, 0, 4}, {0, 0, 8}}, "VEC3")) + "]";
  file.members["meshes"] = R"([{"primitives": [{"attributes": {"POSITION": 0}}]},
      {"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4}}]}])";
  file.members["skins"] = R"([{"joints": [3, 0]}])";
  file.members["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}])";
  file.members["nodes"] =
      R"([{"children": [1]}, {"mesh": 0, "camera": 0, "translation": [1, 0, 0]}, {"mesh": 1, "skin": 0}, {}])";

  Scene played = read({.playback = Playback::always});
  EXPECT_EQ(played.animation_end(), 3);
  for (const float time : {2.5f, 1.5f}) {
    played.set_time(time);
    const Scene posed = read({.time = time, .playback = Playback::never});
    EXPECT_EQ(posed.animation_end(), std::nullopt);
    EXPECT_EQ(played.camera.position, posed.camera.position);
    for (const uint32_t shape : {0, 1}) EXPECT_EQ(corner_in_world(played, 2, shape), corner_in_world(posed, 2, shape));
  }
  EXPECT_THAT(corner_in_world(played, 2, 0), is_near({1, 1, 5}));
  EXPECT_THAT(corner_in_world(played, 2, 1), is_near({0, 1, 2.5}));
  EXPECT_THAT(DVec3(played.camera.position.value()), is_near({1, 0, 5}));
}

TEST_F(GltfMotion, ASkinFollowsItsJointsAndNotItsNode) {
  file.add<glm::u8vec4>({{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}}, "VEC4", 5121);
  file.add<Vec4>({{1, 0, 0, 0}, {1, 0, 0, 0}, {0.5f, 0.5f, 0, 0}}, "VEC4");
  glm::mat4 bound(1);
  bound[3].x = -1;
  file.add<glm::mat4>({glm::mat4(1), bound}, "MAT4");
  file.add<Vec3>(std::vector(3, Vec3(1, 0, 0)), "VEC3");
  file.set_primitive(R"("attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3, "NORMAL": 5})");
  file.members["skins"] = R"([{"joints": [1, 2], "inverseBindMatrices": 4}])";
  file.members["nodes"] =
      R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 0, 2], "children": [2]},
      {"translation": [1, 0, 0], "rotation": [0, 0, 1, 1]}])";
  const Scene scene = read();
  EXPECT_THAT(corner_in_world(scene, 0), is_near({0, 0, 2}));
  EXPECT_THAT(corner_in_world(scene, 1), is_near({1, 0, 2}));
  EXPECT_THAT(corner_in_world(scene, 2), is_near({0, 0, 2}));
  EXPECT_THAT(DVec3(mesh_of(scene).data().normals.at(1)), is_near({0, 1, 0}));
  file.members["skins"] = R"([{"joints": [1]}])";
  EXPECT_THAT(error(), HasSubstr("there is no joint 1; the skin has 1"));
}

}  // namespace
}  // namespace twinray::test
