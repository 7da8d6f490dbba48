#include <sys/stat.h>

#include <bit>
#include <random>

#include "scene/io/loading.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Json = LoadingTest;

Scene parse(std::string_view text) { return load_scene_json(text, "scene.json").scene; }

std::string nested_nodes(size_t levels) {
  return R"({"nodes": [)" + repeated(R"({"children": [)", levels) + repeated("]}", levels) + "]}";
}

TEST_F(Json, EveryKeyHasADefault) {
  const Scene scene = parse("{}");
  EXPECT_TRUE(scene.camera.is_automatic());
  EXPECT_EQ(scene.settings, RenderSettings());
  EXPECT_EQ(summarize(scene).lights, 0);

  const Scene plain = parse(R"({"camera": {"fov": 20}, "materials": {"plain": {}}, "nodes": [{"shape": {}}]})");
  EXPECT_EQ(plain.camera, Camera{.fov = 20});
  EXPECT_EQ(plain.materials()[0], Material{.name = "plain"});
  EXPECT_EQ(place(plain).shapes.at(0).material, std::nullopt);
}

TEST_F(Json, ReadsSettings) {
  const Scene scene = parse(R"({
    "$schema": "anything", "version": 1,  // A comment.
    "camera": {"position": [0, 1, 4], "look_at": [0, 1, 0], "up": [1, 0, 0], "fov": 30, "fov_axis": "diagonal",
               "mirrored": true},
    "render": {"width": 33, "height": 7.0, "spp": 1e3, "max_bounces": 0, "roulette_after": 2, "seed": 4294967295,
               "filter": "tent"},  /* Another. */
    "display": {"exposure": -1.5, "tone_curve": "gamma", "gamma": 2},
    "environment": {"color": 0.25, "strength": 3,},
  })");
  EXPECT_EQ(scene.camera, (Camera{Vec3(0, 1, 4), Vec3(0, 1, 0), {1, 0, 0}, 30, FovAxis::diagonal, Vec2(0), 1, true}));
  EXPECT_EQ(scene.settings, (RenderSettings{33, 7, 1000, 0, 2, 4294967295, Filter::tent}));
  EXPECT_EQ(scene.display, (Display{-1.5f, ToneCurve::gamma, 2}));
  EXPECT_EQ(scene.environment, (Environment{Rgb(0.25f), 3}));
}

TEST_F(Json, TheCameraIsGivenOrNamedOrTheFirst) {
  const std::string cameras = R"("cameras": {"wide": {"fov": 90}, "close": {"fov": 10}}})";
  EXPECT_THAT(parse("{" + cameras).cameras,
              ElementsAre(NamedCamera{"wide", {.fov = 90}}, NamedCamera{"close", {.fov = 10}}));
  EXPECT_EQ(parse("{" + cameras).camera.fov, 90);
  EXPECT_EQ(parse(R"({"camera": "close",)" + cameras).camera.fov, 10);
  EXPECT_EQ(parse(R"({"camera": {},)" + cameras).camera, Camera());
  expect_refusals("a.json", {{R"({"camera": "wid",)" + cameras, R"(:1:12: unknown camera "wid"; did you mean "wide"?)"},
                             {R"({"cameras": {"a": {"fov": 0}}})", R"(:1:27: "fov" must be above 0 and below 180)"},
                             {R"({"cameras": {"a": {}, "b": {"name": "a"}}})",
                              R"(:1:37: "name" must differ from those of the other cameras)"}});
}

TEST_F(Json, RefusesBadReferencesNamesAndMeshFiles) {
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
      "property float z\nelement face 1\nproperty list uchar int vertex_indices\n";
  const std::string vertices = "end_header\n0 0 0\n1 0 0\n0 1 0\n";
  folder.write("quad.ply", header + vertices + "4 0 1 2 0");
  folder.write("uvs.ply", header + "property list uchar float texcoord\n" + vertices + "3 2 1 0 6 0 0 1 0 0 1");
  EXPECT_EQ(error_loading("a.json", R"({"meshes": {"m": {"file": "quad.ply"}}})"),
            "quad.ply: every face must be a triangle");
  EXPECT_EQ(error_loading("a.json", R"({"meshes": {"m": {"file": "uvs.ply"}}})"),
            "uvs.ply: the UVs must belong to vertices, not to faces");
  expect_refusals("a.json",
                  {{R"({"meshes": {"m": {"file": "b.ply"}}})", ":1:27: cannot read b.ply: No such file or directory"},
                   {R"({"nodes": [{"shape": "fir"}]})", R"(:1:22: unknown mesh "fir"; none is defined)"},
                   {R"({"prototypes": {"a": {"children": ["a"]}}})", ":1:36: prototypes instance each other: a -> a"},
                   {R"({"nodes": [{"name": ["a", 256]}]})",
                    R"(:1:27: this item of "name" must be a whole number from 0 to 255, but is 256)"}});
}

TEST_F(Json, ReadsNodesAndMaterials) {
  const Scene scene = parse(R"({
    "nodes": [
      {"name": "table", "translate": [0, 1, 0], "rotate": [0, 30, 0], "scale": 2, "material": "jade", "children": [
        {"shape": {"type": "box", "size": [1, 2, 3]}, "visible": false},
        {"shape": {"type": "quad", "size": 5}, "material": "lamp"}]},
      {"light": {"type": "sun", "irradiance": 3, "direction": [1, -1, 0], "angle": 0.5},
       "matrix": [[1, 2, 0, 10], [0, 1, 0, 20], [0, 0, 1, 30], [0, 0, 0, 1]]}],
    "materials": {"jade": {"type": "dielectric", "ior": 1.6, "color": [0.5, 1, 0.5]},
                  "lamp": {"type": "conductor", "color": 0, "emission": [17, 12, 4]}}})");
  const Node& table = scene.node(scene.node(Scene::root).children.at(0));
  EXPECT_EQ(table.name, "table");
  EXPECT_EQ(table.transform, Transform(Pose{{0, 1, 0}, {0, 30, 0}, Vec3(2)}));
  EXPECT_EQ(scene.node(table.children.at(0)), (Node{.visible = false, .shape = Box{{1, 2, 3}}}));
  EXPECT_EQ(scene.node(table.children.at(1)).shape, Shape(Quad{Vec2(5)}));
  EXPECT_EQ(material_of(scene, 0), (Material{"jade", Dielectric{.ior = 1.6f, .color = Rgb(0.5f, 1, 0.5f)}}));
  EXPECT_EQ(material_of(scene, 1), (Material{"lamp", Conductor{.color = Rgb(0)}, Rgb(17, 12, 4)}));

  const PlacedLight sun = place(scene).lights.at(0);
  EXPECT_EQ(sun.light, Light(SunLight{Rgb(3), {1, -1, 0}, 0.5f}));
  EXPECT_EQ(sun.world_from_light.point({0, 1, 0}), Vec3(12, 21, 30));
}

TEST_F(Json, ReadsAMeshAndCountsItsBadTriangles) {
  const Scene scene = parse(R"({"nodes": [{"shape": {"type": "mesh",
    "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [NaN, -Infinity, 0]], "indices": [[0, 1, 2], [0, 1, 3]],
    "normals": [[0, 0, 1], [0, 0, 2], [0, 0, 3], [0, 0, 4]], "uvs": [[0, 0], [1, 0], [0, 0.25], [0, 0]]}}]})");
  const Mesh& mesh = mesh_of(scene);
  EXPECT_THAT(mesh.data().indices, ElementsAre(UVec3(0, 1, 2), UVec3(0, 1, 3)));
  EXPECT_EQ(mesh.data().normals.at(1), Vec3(0, 0, 2));
  EXPECT_EQ(mesh.data().uvs.at(2), Vec2(0, 0.25f));
  EXPECT_EQ(mesh.unusable_count(), 1);
}

TEST_F(Json, FloatsAreRoundedOnceAndSurviveARoundTrip) {
  const auto read = [](std::string_view number) {
    const Scene scene = parse(fmt::format(R"({{"nodes": [{{"rotate": [{}, 0, 0]}}]}})", number));
    return std::bit_cast<uint32_t>(std::get<Pose>(scene.nodes().back().transform).rotate.x);
  };
  EXPECT_EQ(read("1.00000005960464477539062500001"), 0x3F800001);  // Through double it would tie, and become 1.
  EXPECT_EQ(read("-0"), 0x80000000);
  EXPECT_EQ(read("1e-45"), 1);
  EXPECT_EQ(read("1E-60"), 0);

  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 1000; ++i) {
    const auto bits = static_cast<uint32_t>(random());
    if (!is_finite(std::bit_cast<float>(bits))) continue;
    ASSERT_EQ(read(fmt::format("{}", std::bit_cast<float>(bits))), bits);
  }
}

TEST_F(Json, PrototypesMayInstanceEachOtherInAnyOrder) {
  const Scene scene = parse(R"({
    "nodes": [{"instance": "pair"}, {"instance": "pair", "translate": [0, 10, 0]}],
    "prototypes": {"pair": {"children": [{"instance": "ball"}, {"instance": "ball", "translate": [4, 0, 0]}]},
                   "ball": {"shape": {"type": "sphere"}},
                   "spare": {"shape": {"type": "sphere", "radius": 100}}}})");
  const Placements placements = place(scene);
  ASSERT_EQ(placements.shapes.size(), 4);
  EXPECT_EQ(placements.shapes[0].node, placements.shapes[3].node);
  EXPECT_EQ(scene.node(placements.shapes[0].node).name, "ball");
  EXPECT_EQ(bounds_of(placements), (Bounds{Vec3(-1), {5, 11, 1}}));
}

TEST_F(Json, AFileIsStoredOnceHoweverItIsSpelt) {
  create_symlink(folder.write("modèles 3d/leaf.OBJ", one_triangle_obj), folder.path() / "link.obj");
  folder.write("modèles 3d/twig.Json", R"({"materials": {"green": {}}, "environment": {"color": 1},
    "nodes": [{"file": "leaf.OBJ", "material": "green"}, {"light": {"type": "point"}}]})");
  const LoadedScene loaded = load("a.json", R"({"materials": {"red": {}}, "nodes": [{"file": "modèles 3d/twig.Json"},
    {"file": "./modèles 3d/../modèles 3d/twig.Json", "material": "red"},
    {"file": "modèles 3d\\leaf.OBJ"}, {"file": "link.obj"}]})");
  const Scene& scene = loaded.scene;
  for (size_t shape = 1; shape < 4; ++shape) EXPECT_EQ(&mesh_of(scene, shape), &mesh_of(scene, 0));
  EXPECT_EQ(material_of(scene, 0).name, "green");
  EXPECT_EQ(material_of(scene, 1).name, "red");
  EXPECT_EQ(scene.materials().size(), 2);
  EXPECT_EQ(summarize(scene).lights, 2);
  EXPECT_EQ(loaded.files.size(), 3);
  EXPECT_THAT(loaded.warnings, ElementsAre("a.json:1:47: the environment of an included file is ignored"));
}

TEST_F(Json, AcceptsAnyLineEndingsAndWhitespace) {
  for (const std::string& text : whitespace_variants("{\n \"render\": {\"spp\": 5}\n}\n")) {
    EXPECT_EQ(load("scène one.JSON", text).scene.settings.spp, 5);
  }
  for (const std::string_view line_end : {"\n", "\r\n", "\r"}) {
    EXPECT_THAT(error_loading("a.json", fmt::format("{{{0}{0}\"$schema\": \"é\\\"\", \"\\\"\": 1}}", line_end)),
                StartsWith("a.json:3:19: unknown key"));
  }
}

TEST_F(Json, RefusesWhatIsNotASceneFile) {
  create_directory(folder.path() / "folder.json");
  ASSERT_EQ(mkfifo((folder.path() / "pipe.obj").c_str(), S_IRWXU), 0);
  EXPECT_EQ(error_loading("missing.json"), "missing.json: No such file or directory");
  EXPECT_EQ(error_loading("folder.json"), "folder.json: this is a folder, not a file");
  EXPECT_EQ(error_loading("pipe.obj"), "pipe.obj: this is a pipe or a device, not a file");
  EXPECT_THAT(error_loading("a.txt", "{}"), StartsWith("a.txt: unknown format"));
  expect_refusals(
      "a.json",
      {{"", ": the file is empty"},
       {"\xEF\xBB\xBF \n", ": the file is empty"},
       {{"\xFF\xFE{\0}\0", 6}, ":1:4: expected UTF-8 text, but the file is binary or UTF-16"},
       {"\x89PNG", ":1:1: expected a JSON value"},
       {"[1]", R"(:1:1: "scene" must be an object, but is a list of 1)"},
       {"{} {}", ":1:4: expected the end of the file"},
       {"{\"version\": 1\n \"nodes\": []}", ":2:2: expected ',' or '}'"},
       {R"({"nodes": [{"na)", ":1:16: the file is cut short"},
       {R"({"nodes": [{"file": "b.obj"}]})", ":1:21: cannot read b.obj: No such file or directory"},
       {R"({"nodes": [{"file": "pipe.obj"}]})", R"(:1:21: "pipe.obj" is a folder, a pipe or a device, not a file)"}});
}

TEST_F(Json, RefusesAFileThatIsCutShortAnywhere) {
  const std::string whole = R"({"nodes": [{"name": "a\né", /* b */ "scale": -1.5e+1, "visible": true}]})";
  ASSERT_NO_THROW(parse(whole));
  for (size_t length = 1; length < whole.size(); ++length) {
    EXPECT_THAT(error_from([&] { parse(whole.substr(0, length)); }), StartsWith("scene.json:1:"));
  }
}

TEST_F(Json, SuggestsTheNearestName) {
  expect_refusals(
      "a.json",
      {{R"({"camra": {}})", R"(:1:2: unknown key "camra"; did you mean "camera"?)"},
       {R"({"camera": {"lookAt": [0, 0, 0]}})", R"(:1:13: unknown key "lookAt"; did you mean "look_at"?)"},
       {R"({"render": {"filter": "gausian"}})", R"(:1:23: unknown filter "gausian"; did you mean "gaussian"?)"},
       {R"({"nodes": [{"shape": {"type": "shpere"}}]})", R"(:1:31: unknown type "shpere"; did you mean "sphere"?)"},
       {R"({"nodes": [{"shape": {"typ": "box"}}]})", R"(:1:23: unknown key "typ"; did you mean "type"?)"},
       {R"({"nodes": [{"light": {"type": "tube"}}]})",
        R"(:1:31: unknown type "tube"; expected one of "point", "sun", "spot", "area")"},
       {R"({"materials": {"m": {"type": "conductor", "roughnes": 0}}})",
        R"(:1:43: unknown key "roughnes"; did you mean "roughness"?)"},
       {R"({"materials": {"gold": {}}, "nodes": [{"material": "glod"}]})",
        R"(:1:52: unknown material "glod"; did you mean "gold"?)"},
       {R"({"nodes": [{"instance": "tree"}]})", R"(:1:25: unknown prototype "tree"; none is defined)"}});
}

TEST_F(Json, RefusesWrongTypesRepeatsAndNewerVersions) {
  expect_refusals(
      "a.json",
      {{R"({"camera": {"fov": 1, "fov": 2}})", R"(:1:23: repeated key "fov")"},
       {R"({"future": 0, "version": 2})",
        R"(:1:26: "version" is 2, but this release of Twinray reads up to version 1)"},
       {R"({"camera": {"fov": "40"}})", R"(:1:20: "fov" must be a number, but is the string "40")"},
       {R"({"camera": {"position": 1}})", R"(:1:25: "position" must be a list of 3 numbers, but is 1)"},
       {R"({"camera": {"up": [0, null, 0]}})", R"(:1:23: this item of "up" must be a number, but is null)"},
       {R"({"nodes": {}})", R"(:1:11: "nodes" must be a list, but is an object)"},
       {R"({"nodes": [{"name": false}]})", R"(:1:21: "name" must be a string, but is false)"},
       {R"({"render": {"spp": 1.5}})", R"(:1:20: "spp" must be a whole number from 1 to 2147483648, but is 1.5)"},
       {R"({"render": {"seed": -1}})", R"(:1:21: "seed" must be a whole number from 0 to 4294967295, but is -1)"}});
}

TEST_F(Json, NamesTheFieldThatIsInvalid) {
  expect_refusals(
      "a.json",
      {{R"({"camera": {"fov": 0}})", R"(:1:20: "fov" must be above 0 and below 180)"},
       {R"({"camera": {"fov": 180}})", R"(:1:20: "fov" must be above 0 and below 180)"},
       {R"({"camera": {"position": [1, 1, 1], "look_at": [1, 1, 1]}})",
        R"(:1:47: "look_at" must differ from the camera's position)"},
       {R"({"camera": {"position": [0, 1, 0], "look_at": [0, 0, 0]}})",
        R"(:1:12: "up" must not lie along the direction of view)"},
       {R"({"render": {"width": 60000, "height": 60000}})",
        R"(:1:22: "width" times height is over the limit of 268435456 pixels)"},
       {R"({"materials": {"m": {"emission": -1}}})", R"(:1:34: "emission" must be finite and at least 0)"},
       {R"({"materials": {"m": {"emission": 1e39}}})", R"(:1:34: "emission" must be finite and at least 0)"},
       {R"({"materials": {"m": {"type": "dielectric", "ior": 0}}})", R"(:1:51: "ior" must be from 0.125 to 8)"},
       {R"({"materials": {"m": {"type": "principled", "metallic": 2}}})", R"(:1:56: "metallic" must be from 0 to 1)"},
       {R"({"nodes": [{"scale": 2, "matrix": []}]})", R"(:1:35: "matrix" cannot be combined with "scale")"},
       {R"({"nodes": [{"shape": {"type": "mesh"}}]})", R"(:1:22: "shape" needs the key "positions")"},
       {R"({"nodes": [{"shape": {"type": "mesh", "positions": [[0, 0, 0]], "indices": [[0, 0, 1]]}}]})",
        R"(:1:84: this item of "indices" must be a whole number from 0 to 0, but is 1)"}});
}

TEST_F(Json, NamesCycles) {
  folder.write("b.json", R"({"nodes": [{"file": "c.json"}]})");
  folder.write("c.json", R"({"nodes": [{"file": "./b.json"}]})");
  EXPECT_EQ(error_loading("a.json", R"({"nodes": [{"file": "b.json"}]})"),
            "c.json:1:21: files include each other: b.json -> c.json -> b.json");
  EXPECT_EQ(error_loading("a.json", R"({"prototypes": {"a": {"instance": "b"}, "b": {"instance": "a"}}})"),
            "a.json:1:59: prototypes instance each other: a -> b -> a");
}

TEST_F(Json, NestingStopsAtItsLimitByAnyRoute) {
  const auto is_too_deep = testing::AllOf(HasSubstr(".json:"), HasSubstr("limit of 256 levels"));
  EXPECT_NO_THROW(parse(nested_nodes(limits::nesting)));
  EXPECT_THAT(error_loading("a.json", nested_nodes(limits::nesting + 1)), is_too_deep);
  EXPECT_THAT(error_loading("a.json", nested_nodes(100'000)), is_too_deep);
  EXPECT_THAT(error_loading("a.json", repeated("[", 100'000)), is_too_deep);

  std::string chain = R"({"prototypes": {)";
  for (int i = 0; i < 10'000; ++i) chain += fmt::format(R"("{}": {{"instance": "{}"}},)", i, i + 1);
  EXPECT_THAT(error_loading("a.json", chain + R"("10000": {}}})"), is_too_deep);

  for (int i = 0; i < 300; ++i) {
    folder.write(fmt::format("{}.json", i), fmt::format(R"({{"nodes": [{{"file": "{}.json"}}]}})", i + 1));
  }
  EXPECT_THAT(error_loading("0.json"), is_too_deep);
}

TEST_F(Json, RefusesFilesThatEachNameTheNextTenTimes) {
  for (int i = 0; i < 30; ++i) {
    const std::string node = fmt::format(R"({{"file": "{}.json"}},)", i + 1);
    folder.write(fmt::format("{}.json", i), R"({"nodes": [)" + repeated(node, 10) + "]}");
  }
  folder.write("30.json", R"({"nodes": [{"shape": {"type": "box"}}]})");
  EXPECT_EQ(error_loading("0.json"), "0.json: instancing multiplies the scene past the limit of 33554432 nodes");
}

TEST_F(Json, RefusesFilesThatEachPlaceTheNextTwiceWithDifferentChanges) {
  constexpr int levels = 40;
  for (int level = 0; level < levels; ++level) {
    const std::string next = fmt::format(R"("file": "{}.json")", level + 1);
    folder.write(fmt::format("{}.json", level),
                 fmt::format(R"({{"nodes": [{{{0}, "lights": false}}, {{{0}, "two_sided": true}}]}})", next));
  }
  folder.write(fmt::format("{}.json", levels), R"({"nodes": [{"shape": {"type": "sphere"}}]})");
  EXPECT_EQ(place(load_scene(folder.path() / fmt::format("{}.json", levels - 5)).scene).shapes.size(), 32U);
  EXPECT_THAT(error_loading("0.json"), HasSubstr("are read again past the limit of 16384 times"));
}

}  // namespace
}  // namespace twinray::test
