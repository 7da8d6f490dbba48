#include "scene/io/loading.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MitsubaFeatures : public LoadingTest {
 protected:
  Scene read(std::string_view body, std::string_view version = "3.0.0", const Selection& selection = {}) const {
    LoadedScene loaded = load("a.xml", xml(body, version), {selection});
    EXPECT_THAT(loaded.warnings, IsEmpty());
    return std::move(loaded.scene);
  }
};

TEST_F(MitsubaFeatures, LegacyFilesHaveTheirOwnSpellingsAndDefaults) {
  copy_sample_file("quarters.png", "a.png");
  const Scene scene = read(
      R"(<integrator type="path"><integer name="maxDepth" value="4"/><boolean name="strictNormals" value="true"/></integrator>
    <sensor type="perspective"><transform name="toWorld"><lookAt origin="0, 0, 3" target="0, 0, 0" up="0, 1, 0"/></transform>
      <sampler type="ldsampler"><integer name="sampleCount" value="32"/></sampler></sensor>
    <shape type="sphere"><bsdf type="dielectric"><float name="intIOR" value="1.25"/><float name="extIOR" value="1"/></bsdf></shape>
    <shape type="sphere"><bsdf type="conductor"/></shape>
    <shape type="sphere"><bsdf type="diffuse"><srgb name="reflectance" value="#ff8000"/></bsdf></shape>
    <shape type="sphere"><bsdf type="diffuse"><texture type="scale" name="reflectance"><float name="scale" value="0.5"/>
      <texture type="bitmap"><string name="filename" value="a.png"/><string name="filterType" value="ewa"/>
        <float name="uscale" value="3"/><float name="voffset" value="0.25"/><float name="gamma" value="2"/></texture>
    </texture></bsdf></shape>
    <shape type="sphere"><bsdf type="mixturebsdf"><string name="weights" value="0.25, 0.75"/><bsdf type="diffuse"/><bsdf type="conductor"/></bsdf></shape>)",
      "0.5.0");
  EXPECT_EQ(scene.settings.max_bounces, 3);
  EXPECT_EQ(scene.settings.spp, 32);
  EXPECT_EQ(scene.camera.position, Vec3(0, 0, 3));
  EXPECT_EQ(bsdf_of<Dielectric>(scene, 0).ior, 1.25f);
  EXPECT_EQ(bsdf_of<Conductor>(scene, 1).metal, Metal::copper);
  EXPECT_THAT(DVec3(bsdf_of<Diffuse>(scene, 2).color.value), is_near({1, 0.21586, 0}, 1e-4));
  const auto& [factor, texture] = bsdf_of<Diffuse>(scene, 3).color;
  EXPECT_EQ(factor, Rgb(0.5f));
  EXPECT_EQ(texture, (Texture{.image = texture->image,
                              .scale = {3, 1},
                              .offset = {0, 0.25f},
                              .encoding = Encoding::linear,
                              .exponent = 2}));
  EXPECT_EQ(bsdf_of<Mix>(scene, 4).amount, 0.75f);
}

TEST_F(MitsubaFeatures, DefinesOverrideDefaultsInIncludedFilesToo) {
  folder.write("meshes/a.obj", one_triangle_obj);
  folder.write("parts/red.xml",
               R"(<bsdf type="diffuse" id="red"><rgb name="reflectance" value="$level, 0, 0"/></bsdf>)");
  folder.write("parts/all.xml",
               xml(R"(<default name="level" value="1"/><include filename="red.xml"/><alias id="red" as="paint"/>
    <shape type="obj"><string name="filename" value="meshes/a.obj"/><ref id="paint"/></shape>)"));
  const std::string body = R"(<default name="part" value="all"/><include filename="parts/$part.xml"/>)";
  EXPECT_EQ(bsdf_of<Diffuse>(read(body)).color, Rgb(1, 0, 0));
  EXPECT_EQ(bsdf_of<Diffuse>(read(body, "3.0.0", {.defines = {{"level", "0.5"}}})).color, Rgb(0.5f, 0, 0));
  EXPECT_THAT(load("a.xml", xml(body), {{.defines = {{"levle", "0.5"}}}}).warnings,
              ElementsAre(R"(a.xml: the parameter "levle" is not used)"));
  EXPECT_EQ(
      bsdf_of<Diffuse>(load("a.json", R"({"nodes": [{"file": "a.xml", "defines": {"level": "0.25"}}]})").scene).color,
      Rgb(0.25f, 0, 0));
}

TEST_F(MitsubaFeatures, IncludesCannotLoopOrMultiplyWithoutBound) {
  folder.write("b.xml", xml(R"(<include filename="a.xml"/>)"));
  EXPECT_EQ(error_loading("a.xml", xml(R"(<include filename="b.xml"/>)")),
            "b.xml:2:1: files include each other: a.xml -> b.xml -> a.xml");
  for (int level = 0; level < 64; ++level) {
    folder.write(fmt::format("{}.xml", level),
                 xml(repeated(fmt::format(R"(<include filename="{}.xml"/>)", level + 1), 2)));
  }
  folder.write("64.xml", xml(R"(<shape type="cube"/>)"));
  EXPECT_THAT(error_loading("0.xml"), HasSubstr("includes multiply the scene past the limit"));
}

TEST_F(MitsubaFeatures, AGroupIsDrawnOnlyWhereItIsInstanced) {
  copy_sample_file("card.serialized", "a.serialized");
  const auto group = [](int index) {
    return fmt::format(
        R"(<shape type="shapegroup" id="g"><shape type="serialized"><string name="filename" value="a.serialized"/>
      <integer name="shape_index" value="{}"/></shape></shape>)",
        index);
  };
  EXPECT_EQ(summarize(read(group(0))).triangles, 0);
  const Scene scene = read(group(0) + repeated(R"(<shape type="instance"><ref id="g"/></shape>)", 3));
  EXPECT_EQ(summarize(scene).triangles, 6);
  EXPECT_EQ(&mesh_of(scene, 0), &mesh_of(scene, 2));
  EXPECT_EQ(error_loading("a.xml", xml(group(1))), "a.serialized: there is no shape 1; the file has 1, counted from 0");
  EXPECT_THAT(
      error_loading("a.xml",
                    xml(R"(<shape type="shapegroup" id="g"><shape type="instance"><ref id="g"/></shape></shape>)")),
      HasSubstr("contains itself"));
}

TEST_F(MitsubaFeatures, CylindersAndFlippedSpheresBecomeTriangles) {
  const LoadedScene loaded =
      load("a.xml", xml(R"(<shape type="cylinder"><point name="p1" y="3"/><float name="radius" value="0.5"/></shape>
    <shape type="sphere"><boolean name="flip_normals" value="true"/><float name="radius" value="0.1"/><point name="center" y="1"/></shape>)"));
  EXPECT_EQ(summarize(loaded.scene).bounds, (Bounds{{-0.5f, 0, -0.5f}, {0.5f, 3, 0.5f}}));
  const auto faces_outwards = [&](size_t shape) {
    const Triangle face = mesh_of(loaded.scene, shape).triangle(60);
    return dot(face.area_normal(), face.a) > 0;
  };
  EXPECT_TRUE(faces_outwards(0) && !faces_outwards(1));
  EXPECT_EQ(loaded.warnings.size(), 1);
}

TEST_F(MitsubaFeatures, MediaFillShapesOrSurroundTheSensor) {
  const Scene scene = read(
      R"(<integrator type="volpath"/>
    <medium type="homogeneous" id="fog"><float name="sigma_t" value="0.5"/><float name="albedo" value="1"/></medium>
    <sensor type="perspective"><ref id="fog"/><transform name="to_world"><translate z="-10"/></transform></sensor>
    <shape type="sphere"><bsdf type="null"/><ref name="exterior" id="fog"/><medium name="interior" type="homogeneous">
      <rgb name="sigma_t" value="1, 2, 4"/><float name="scale" value="4"/><phase type="hg"><float name="g" value="0.25"/></phase>
    </medium></shape>)");
  EXPECT_EQ(material_of(scene).medium, (Medium{{1, 2, 4}, {3, 6, 12}, 0.25f}));
  EXPECT_EQ(scene.environment.medium, (Medium{Rgb(0), Rgb(0.5f)}));
  EXPECT_GT(scene.environment.medium_radius, 10);
  const Scene old = read(
      R"(<integrator type="volpath"/><shape type="cube"><medium name="interior" type="homogeneous"><rgb name="sigmaS" value="2"/><rgb name="sigmaA" value="3"/></medium></shape>)",
      "0.6.0");
  EXPECT_EQ(material_of(old), (Material{.bsdf_params = Dielectric{.ior = 1}, .medium = Medium{Rgb(3), Rgb(2)}}));
}

// The expected values in the next two tests are Mitsuba 3.9's.
TEST_F(MitsubaFeatures, SpectraBecomeColours) {
  const Scene scene =
      read(R"(<emitter type="constant"><spectrum name="radiance" value="400:1, 500:2, 700:0.5"/></emitter>
    <shape type="cube"><bsdf type="diffuse"><spectrum name="reflectance" value="300:0.5, 900:0.5"/></bsdf></shape>)");
  EXPECT_THAT(DVec3(scene.environment.color), is_near({1.129, 1.656, 1.374}, 0.03));
  EXPECT_THAT(DVec3(bsdf_of<Diffuse>(scene).color.value), is_near(DVec3(0.5)));
}

TEST_F(MitsubaFeatures, TheSunsDirectionFollowsFromTheDateAndLocation) {
  const auto to_sun = [&](const std::string& properties, std::string_view version = "3.0.0") {
    const auto load_with = [&](std::string_view more) {
      return load("a.xml", xml(fmt::format(R"(<emitter type="sunsky">{}{}</emitter>)", properties, more), version))
          .scene;
    };
    const Scene apart = load_with(R"(<float name="sun_scale" value="2"/>)");
    const DVec3 direction = -std::get<SunLight>(place(apart).lights.at(0).light).direction;
    const Environment whole = load_with("").environment;
    const Affine turn = to_affine(Pose{.rotate = whole.orientation}) *
                        Affine::rotation({0, 1, 0}, -whole.sky->sun_azimuth) *
                        Affine::rotation({1, 0, 0}, whole.sky->sun_elevation);
    EXPECT_THAT(-turn.linear[2], is_near(direction, 1e-5));
    return direction;
  };
  EXPECT_THAT(to_sun(""), is_near({0.051, 0.692, 0.720}, 0.01));
  EXPECT_THAT(
      to_sun(
          R"(<float name="latitude" value="48"/><float name="longitude" value="2"/><float name="timezone" value="1"/><float name="hour" value="9"/>
      <integer name="year" value="2020"/><integer name="month" value="3"/><integer name="day" value="20"/>)"),
      is_near({0.373, -0.865, 0.337}, 0.01));
  EXPECT_THAT(to_sun(R"(<vector name="sun_direction" value="3, 0, 4"/>)"), is_near({0.6, 0, 0.8}));
  EXPECT_THAT(to_sun("", "0.6.0"), is_near({-0.692, 0.720, 0.051}, 0.01)) << "Y is up there, and X east";
}

TEST_F(MitsubaFeatures, AnotherIntegratorGivesANoteAndNoWarning) {
  const LoadedScene loaded = load("a.xml", xml(R"(<integrator type="aov"><string name="aovs" value="d:depth"/>
      <integrator type="path"><integer name="max_depth" value="3"/></integrator></integrator>)"));
  EXPECT_THAT(loaded.notes, ElementsAre(R"(<integrator type="aov"> is replaced by our path tracer)"));
  EXPECT_THAT(loaded.warnings, IsEmpty());
  EXPECT_EQ(loaded.scene.settings.max_bounces, 2);
}

}  // namespace
}  // namespace twinray::test
