#include <tbb/task_arena.h>

#include <algorithm>

#include "scene/io/loading.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Returns a <shape> that reads a mesh file.
std::string mesh_shape(std::string_view type, std::string_view file, std::string_view properties = "") {
  return fmt::format(R"(<shape type="{}"><string name="filename" value="{}"/>{}</shape>)", type, file, properties);
}

class Mitsuba : public LoadingTest {
 protected:
  Scene read(std::string_view body) const {
    LoadedScene loaded = load("a.xml", xml(body));
    EXPECT_THAT(loaded.warnings, IsEmpty());
    return std::move(loaded.scene);
  }
};

TEST_F(Mitsuba, HasItsOwnDefaults) {
  const Scene scene = read(R"(<sensor type="perspective"/><shape type="cube"/>)");
  EXPECT_EQ(scene.settings, (RenderSettings{.width = 768,
                                            .height = 576,
                                            .spp = 4,
                                            .max_bounces = limits::bounces,
                                            .filter = Filter::gaussian,
                                            .delta_lights_pass = DeltaLightsPass::nothing}));
  EXPECT_NEAR(scene.camera.fov, 46.793, 1e-3);
  EXPECT_EQ(scene.camera.fov_axis, FovAxis::diagonal);
  EXPECT_EQ(material_of(scene).bsdf_params, BsdfParams(Diffuse{Rgb(0.5f)}));
  EXPECT_EQ(summarize(scene).bounds, (Bounds{Vec3(-1), Vec3(1)}));
  EXPECT_EQ(summarize(scene).triangles, 0);
}

TEST_F(Mitsuba, EverySensorIsACameraAndTheFirstRenders) {
  const std::string wide = R"(<sensor type="perspective" id="wide"><float name="fov" value="90"/></sensor>)";
  const Scene scene = read(wide + R"(<sensor type="perspective"><float name="fov" value="10"/></sensor>)");
  ASSERT_EQ(scene.cameras.size(), 2);
  EXPECT_EQ(scene.cameras[0], (NamedCamera{"wide", scene.camera}));
  EXPECT_EQ(scene.camera.fov, 90);
  EXPECT_EQ(scene.cameras[1].name, "sensor-2");
  EXPECT_EQ(scene.cameras[1].camera.fov, 10);
  EXPECT_EQ(read(wide).cameras.size(), 1);
  EXPECT_THAT(read(R"(<sensor type="perspective"/>)").cameras, IsEmpty());

  const LoadedScene loaded = load("a.xml", xml(wide + R"(
<sensor type="perspective"><film type="hdrfilm"><integer name="width" value="5"/><rfilter type="box"/></film></sensor>)"));
  EXPECT_EQ(loaded.scene.cameras[1].camera.image_width, 5);
  EXPECT_EQ(loaded.scene.settings.width, 768);
  EXPECT_THAT(loaded.warnings,
              ElementsAre("a.xml:3:1: every camera is given the filter and the sampler of the first sensor"));
}

TEST_F(Mitsuba, ReadsSettingsThroughParameters) {
  const Scene scene = read(R"(
    <default name="res" value="3"/><default name="resy" value="20"/><default name="method" value="path"/>
    <integrator type="$method"><integer name="max_depth" value="$res"/><integer name="rr_depth" value="2"/></integrator>
    <sensor type="perspective">
      <sampler type="independent"><integer name="sample_count" value="9"/><integer name="seed" value="7"/></sampler>
      <film type="hdrfilm">
        <integer name="width" value="1$res$res"/><integer name="height" value="$resy"/><rfilter type="tent"/>
      </film>
    </sensor>)");
  EXPECT_EQ(scene.settings, (RenderSettings{.width = 133,
                                            .height = 20,
                                            .spp = 9,
                                            .max_bounces = 2,
                                            .roulette_after = 1,
                                            .seed = 7,
                                            .filter = Filter::tent,
                                            .delta_lights_pass = DeltaLightsPass::nothing}));
}

TEST_F(Mitsuba, TheSensorLooksAlongPlusZWithXToTheLeft) {
  const auto view = [&](std::string_view steps) {
    const std::string sensor =
        R"(<sensor type="perspective"><float name="fov" value="90"/><transform name="to_world">)";
    return view_of(read(sensor + std::string(steps) + "</transform></sensor>").camera, 2);
  };
  EXPECT_THAT(view("").forward, is_near({0, 0, 1}));
  EXPECT_THAT(view("").right, is_near({-1, 0, 0}));
  EXPECT_THAT(view("").up, is_near({0, 0.5, 0}));
  EXPECT_THAT(view(R"(<scale x="-1"/>)").right, is_near({1, 0, 0}));

  const View far_away = view(R"(<lookat origin="1e6, 0, 0" target="1000003, 0, 4" up="0, 1, 0"/>)");
  EXPECT_THAT(far_away.position, is_near({1e6, 0, 0}));
  EXPECT_THAT(far_away.forward, is_near({0.6, 0, 0.8}));
  EXPECT_THAT(far_away.right, is_near({-0.8, 0, 0.6}));
}

TEST_F(Mitsuba, LaterTransformsApplyLater) {
  const Scene scene = read(R"(<shape type="sphere">
    <point name="center" x="1"/><float name="radius" value="0.5"/>
    <transform name="to_world">
      <scale value="2"/><rotate z="1" angle="90"/><translate value="10 0 0"/>
      <matrix value="0 0 1  0 1 0  -1 0 0"/><matrix value="1 0 0 5  0 1 0 0  0 0 1 0  0 0 0 1"/>
    </transform></shape>)");
  EXPECT_EQ(summarize(scene).bounds, (Bounds{{4, 1, -11}, {6, 3, -9}}));
}

TEST_F(Mitsuba, ARectangleFacesPlusZWithItsUvOriginAtTheLowCorner) {
  const Scene scene = read(R"(<shape type="rectangle"/>
    <shape type="rectangle"><boolean name="flip_normals" value="true"/></shape>
    <shape type="rectangle"><transform name="to_world"><scale x="-1"/></transform></shape>)");
  const std::vector<PlacedShape> shapes = place(scene).shapes;
  EXPECT_THAT(front_of(shapes.at(0)), is_near({0, 0, 1}));
  EXPECT_THAT(front_of(shapes.at(1)), is_near({0, 0, -1}));
  EXPECT_THAT(front_of(shapes.at(2)), is_near({0, 0, 1}));
  const MeshData& quad = mesh_of(scene).data();
  for (size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(shapes[0].world_from_shape.point(quad.positions[i]), Vec3(quad.uvs[i] * 2.0f - 1.0f, 0));
  }
}

TEST_F(Mitsuba, AFlippedCubeFacesInwards) {
  const Scene scene = read(R"(<shape type="cube"><boolean name="flip_normals" value="true"/></shape>)");
  const std::vector<PlacedShape> walls = place(scene).shapes;
  ASSERT_EQ(walls.size(), 6);
  for (const PlacedShape& wall : walls) EXPECT_THAT(front_of(wall), is_near(-wall.world_from_shape.translation));
}

TEST_F(Mitsuba, MeshesAreSmoothedByAngleUnlessToldOtherwise) {
  // Around the first vertex, a right angle faces +Z and half of one, on a far larger triangle, faces +Y.
  folder.write("fold.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 50 0 50\nvt 0 0.25\nf 1/1 2/1 3/1\nf 1/1 4/1 2/1\n");
  const auto with = [](std::string_view name, bool value) {
    return mesh_shape("obj", "fold.obj", fmt::format(R"(<boolean name="{}" value="{}"/>)", name, value));
  };
  const Scene scene = read(mesh_shape("obj", "fold.obj") + with("face_normals", true) + with("flip_normals", true) +
                           with("flip_tex_coords", false) + mesh_shape("obj", "./fold.obj"));
  const DVec3 smooth = glm::normalize(DVec3(0, 1, 2));
  EXPECT_THAT(DVec3(mesh_of(scene, 0).data().normals.at(0)), is_near(smooth));
  EXPECT_THAT(mesh_of(scene, 1).data().normals, IsEmpty());
  EXPECT_THAT(DVec3(mesh_of(scene, 2).data().normals.at(0)), is_near(-smooth));
  EXPECT_EQ(mesh_of(scene, 2).triangle(0).area_normal(), Vec3(0, 0, -1));
  EXPECT_EQ(mesh_of(scene, 0).data().uvs.at(0), Vec2(0, 0.75f));
  EXPECT_EQ(mesh_of(scene, 3).data().uvs.at(0), Vec2(0, 0.25f));
  EXPECT_EQ(&mesh_of(scene, 4), &mesh_of(scene, 0));
}

TEST_F(Mitsuba, PlyUvsAreNotFlipped) {
  folder.write("a.ply",
               "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
               "property float u\nproperty float v\nelement face 1\nproperty list uchar int vertex_indices\n"
               "end_header\n0 0 0 0 0.25\n3 0 0 0\n");
  EXPECT_THAT(mesh_of(read(mesh_shape("ply", "a.ply"))).data().uvs, ElementsAre(Vec2(0, 0.25f)));
}

TEST_F(Mitsuba, ReadsMaterialsAndLights) {
  const Scene scene = read(R"(
    <bsdf type="twosided"><bsdf type="diffuse" id="red"><rgb name="reflectance" value="0.5, 0, 0"/></bsdf></bsdf>
    <shape type="cube"><ref id="red"/></shape>
    <shape type="cube" id="lamp">
      <ref id="red"/><emitter type="area"><float name="radiance" value="3"/></emitter>
    </shape>
    <shape type="cube"><emitter type="area"><rgb name="radiance" value="1 2 3"/></emitter></shape>
    <shape type="cube">
      <bsdf type="conductor"><rgb name="eta" value="1, 3, 0"/><rgb name="k" value="2, 0, 1"/></bsdf>
    </shape>
    <shape type="cube">
      <bsdf type="dielectric"><string name="int_ior" value="water"/><float name="ext_ior" value="2"/></bsdf>
    </shape>
    <emitter type="point"><point name="position" value="1, 2, 3"/><rgb name="intensity" value="5"/></emitter>
    <emitter type="directional"><transform name="to_world"><rotate x="1" angle="90"/></transform></emitter>
    <emitter type="constant"><rgb name="radiance" value="0.25"/></emitter>)");
  EXPECT_EQ(material_of(scene, 0),
            (Material{.name = "red", .bsdf_params = Diffuse{Rgb(0.5f, 0, 0)}, .one_sided = true}));
  EXPECT_EQ(material_of(scene, 1),
            (Material{.name = "lamp", .bsdf_params = Diffuse{Rgb(0.5f, 0, 0)}, .emission = Rgb(3), .one_sided = true}));
  EXPECT_EQ(material_of(scene, 2),
            (Material{.bsdf_params = Diffuse{Rgb(0)}, .emission = Rgb(1, 2, 3), .one_sided = true}));
  EXPECT_EQ(material_of(scene, 3).bsdf_params, BsdfParams(Conductor{.eta = Rgb(1, 3, 0), .k = Rgb(2, 0, 1)}));
  EXPECT_EQ(material_of(scene, 4).bsdf_params, BsdfParams(Dielectric{.ior = 1.333f / 2}));

  const std::vector<PlacedLight> lights = place(scene).lights;
  EXPECT_EQ(lights.at(0).light, Light(PointLight{Rgb(5)}));
  EXPECT_EQ(lights.at(0).world_from_light.translation, DVec3(1, 2, 3));
  EXPECT_EQ(lights.at(1).light, Light(SunLight{.direction = {0, -1, 0}}));
  EXPECT_EQ(scene.environment, Environment{Rgb(0.25f)});
}

TEST_F(Mitsuba, WarnsOnceOfEachKindOfThingThatItApproximatesOrIgnores) {
  const LoadedScene loaded = load("a.xml", xml(R"(<shape type="cube"><bsdf type="measured"/></shape>
<shape type="cube"><bsdf type="measured"/></shape>
<shape type="cube"><bsdf type="plastic">
<texture type="bitmap" name="diffuse_reflectance"><string name="filename" value="a.png"/></texture></bsdf></shape>
<shape type="sdfgrid"><string name="filename" value="a.vol"/></shape>
<shape type="sphere"><float name="raduis" value="2"/></shape>
<medium type="homogeneous"/>)"));
  EXPECT_EQ(material_of(loaded.scene, 0).bsdf_params, BsdfParams(Diffuse{Rgb(0.5f)}));
  EXPECT_EQ(std::get<Plastic>(material_of(loaded.scene, 2).bsdf_params).color, Rgb(0.5f));
  EXPECT_THAT(loaded.files, testing::Contains(folder.path() / "a.vol")) << "or an output could replace it";
  EXPECT_THAT(loaded.warnings, ElementsAre(R"(a.xml:2:20: <bsdf type="measured"> is drawn as diffuse)",
                                           R"(a.xml:5:51: the image "a.png" is missing)",
                                           R"(a.xml:6:1: <shape type="sdfgrid"> in <scene> is ignored)",
                                           R"(a.xml:7:22: <float name="raduis"> in <shape> is ignored)",
                                           R"(a.xml:8:1: <medium type="homogeneous"> in <scene> is ignored)"));
}

TEST_F(Mitsuba, AcceptsAnyWhitespaceAndCanBeIncludedFromJson) {
  folder.write("mes scènes/é.obj", one_triangle_obj);
  for (const std::string& text :
       whitespace_variants("<?xml version=\"1.0\"?>\n<!-- é -->\n" + xml(mesh_shape("obj", "é.obj")))) {
    EXPECT_EQ(summarize(load("mes scènes/a b.XML", text).scene).triangles, 1);
  }
  EXPECT_EQ(summarize(load("a.json", R"({"nodes": [{"file": "mes scènes/a b.XML"}]})").scene).triangles, 1);
}

TEST_F(Mitsuba, ErrorsHaveALocation) {
  expect_refusals(
      "a.xml",
      {{"<scene version=\"3.0.0\">\n<shape type=", ":2:12: the file is cut short"},
       {xml("<shape></bsdf>"), ":2:10: invalid XML: Start-end tags mismatch"},
       {"<svg/>", ":1:1: this is not a Mitsuba scene: it does not start with <scene>"},
       {R"(<scene version="4.0.0"/>)",
        R"(:1:1: the scene is for Mitsuba "4.0.0", but only versions up to 3 can be read)"},
       {xml("<shape/>"), R"(:2:1: <shape> needs the attribute "type")"},
       {xml(R"(<shape type="$kind"/>)"), R"(:2:1: unknown parameter "kind"; none is defined)"},
       {xml(R"(<bsdf type="diffuse" id="wall"/><shape type="cube"><ref id="wal"/></shape>)"),
        R"(:2:52: unknown id "wal"; did you mean "wall"?)"},
       {xml(R"(<shape id="a"/><shape id="a"/>)"), R"(:2:16: repeated id "a")"},
       {xml(R"(<bsdf type="twosided" id="a"><ref id="a"/></bsdf>)"), R"(:2:1: the BSDF "a" contains itself)"},
       {xml(mesh_shape("obj", "b.obj")), ":2:19: cannot read b.obj: No such file or directory"},
       {xml(R"(<shape type="sphere"><float name="radius" value="big"/></shape>)"),
        R"(:2:22: <float name="radius">: "big" is not a finite number)"},
       {xml(R"(<sensor type="perspective"><float name="fov" value="180"/></sensor>)"),
        R"(:2:1: <sensor type="perspective">: "fov" must be above 0 and below 180)"},
       {xml(R"(<emitter type="constant"><rgb name="radiance" value="-1"/></emitter>)"),
        R"(:2:26: "radiance" must not be negative)"},
       {xml(R"(<bsdf type="dielectric"><float name="int_ior" value="900"/><float name="ext_ior" value="1"/></bsdf>)"),
        R"(:2:1: <bsdf type="dielectric">: "ior", which comes from "int_ior" and "ext_ior", )"
        R"(must be from 0.125 to 8)"},
       {xml(R"(<bsdf type="dielectric"><float name="int_ior" value="0"/></bsdf>)"),
        R"(:2:1: "int_ior" must be above 0)"}});
}

TEST_F(Mitsuba, NestingStopsAtItsLimitByAnyRoute) {
  EXPECT_THAT(error_loading("a.xml", xml(repeated("<bsdf>", 100'000) + repeated("</bsdf>", 100'000))),
              HasSubstr("limit of 256 levels"));
  std::string chain;
  for (int i = 0; i < 1000; ++i)
    chain += fmt::format(R"(<bsdf type="twosided" id="{}"><ref id="{}"/></bsdf>)", i, i + 1);
  EXPECT_THAT(error_loading("a.xml", xml(chain)), HasSubstr("limit of 256 levels"));
}

TEST_F(Mitsuba, TheResultAndTheFirstErrorDoNotDependOnTheThreads) {
  // The first file is by far the slowest to read.
  const std::string slow = repeated("v 0 0 0\n", 100'000) + "p 1\n";
  std::string shapes;
  for (size_t i = 0; i < 20; ++i) {
    folder.write(fmt::format("{}.obj", i), "v 0 0 0\np 1\n" + repeated("f 1 1 1\n", i + 1));
    shapes += mesh_shape("obj", fmt::format("{}.obj", i));
  }
  folder.write("bad.obj", "f x\n");

  for (const int threads : {1, 3, 16}) {
    tbb::task_arena(threads).execute([&] {
      folder.write("0.obj", slow + "f 1 1 1\n");
      const LoadedScene loaded = load("a.xml", xml(shapes));
      for (size_t i = 0; i < 20; ++i) EXPECT_EQ(mesh_of(loaded.scene, i).triangle_count(), i + 1);
      EXPECT_THAT(loaded.warnings, ElementsAre(StartsWith("0.obj:100001:1: ")));

      folder.write("0.obj", slow + "f x\n");
      EXPECT_THAT(error_loading("a.xml", xml(shapes + mesh_shape("obj", "bad.obj"))), StartsWith("0.obj:100002:3: "));
    });
  }
}

}  // namespace
}  // namespace twinray::test
