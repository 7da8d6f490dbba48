#include <zlib.h>

#include "scene/io/loading.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string triangle_shape = R"( Shape "trianglemesh" "point3 P" [0 0 0  1 0 0  0 1 0] )";

class Pbrt : public LoadingTest {
 protected:
  Scene read(std::string_view text) const {
    LoadedScene loaded = load("a.pbrt", text);
    EXPECT_THAT(loaded.warnings, IsEmpty());
    return std::move(loaded.scene);
  }

  Material material(const std::string& statements) const { return material_of(read(statements + triangle_shape)); }

  void write_gzipped(const std::string& name, std::string_view contents) const {
    gzFile file = gzopen((folder.path() / name).c_str(), "wb");
    gzfwrite(contents.data(), 1, contents.size(), file);
    gzclose(file);
  }
};

TEST_F(Pbrt, HasItsOwnDefaults) {
  const Scene scene = read("WorldBegin" + triangle_shape);
  EXPECT_EQ(scene.settings, (RenderSettings{.width = 1280,
                                            .height = 720,
                                            .spp = 16,
                                            .max_bounces = 5,
                                            .filter = Filter::gaussian,
                                            .delta_lights_pass = DeltaLightsPass::nothing}));
  EXPECT_THAT(view_of(scene.camera, 2).right, is_near({2, 0, 0}));
  EXPECT_THAT(view_of(scene.camera, 2).forward, is_near({0, 0, 1}));
  EXPECT_EQ(material_of(scene), Material{.bsdf_params = Diffuse{Rgb(0.5f)}});
  EXPECT_THAT(mesh_of(scene).data().normals, IsEmpty());
}

TEST_F(Pbrt, TheViewIsLeftHandedUnlessTheFileFlipsIt) {
  const std::string camera = R"(LookAt 0 0 5  0 0 0  0 1 0 Camera "perspective" "float fov" 90)";
  EXPECT_THAT(view_of(read(camera).camera, 0.5).right, is_near({-1, 0, 0}));
  EXPECT_THAT(view_of(read("Scale -1 1 1 " + camera).camera, 0.5).right, is_near({1, 0, 0}));
  EXPECT_THAT(view_of(read(R"(Camera "orthographic" "float screenwindow" [-16 16 -9 9])").camera, 1).up,
              is_near({0, 9, 0}));
}

TEST_F(Pbrt, LaterTransformsApplyFirstAndScopesRestore) {
  const Scene scene = read(R"(Translate 9 9 9 Camera "perspective" WorldBegin Translate 10 0 0 CoordinateSystem "mark"
      AttributeBegin Rotate 90 0 0 1 ConcatTransform [1 0 0 0  0 1 0 0  0 0 1 0  2 0 0 1] Shape "sphere" AttributeEnd Shape "sphere"
      CoordSysTransform "camera" Shape "sphere" Identity CoordSysTransform "mark" Shape "sphere")");
  std::vector<DVec3> centres;
  for (const PlacedShape& shape : place(scene).shapes) centres.push_back(shape.world_from_shape.translation);
  EXPECT_THAT(centres, ElementsAre(DVec3(10, 2, 0), DVec3(10, 0, 0), DVec3(-9), DVec3(10, 0, 0)));
}

TEST_F(Pbrt, NormalsAndReversalDecideTheFront) {
  const std::string facing_down = triangle_shape + R"("normal N" [0 0 -1  0 0 -1  0 0 -1])";
  for (const auto& [text, z] : {std::pair{triangle_shape, 1},
                                {"ReverseOrientation" + triangle_shape, -1},
                                {"Scale -1 1 1" + triangle_shape, 1},
                                {facing_down, -1},
                                {"ReverseOrientation" + facing_down, 1}}) {
    const Scene scene = read(text);
    EXPECT_THAT(front_of(place(scene).shapes.at(0)), is_near({0, 0, z})) << text;
  }
}

TEST_F(Pbrt, NamesMayBeUsedBeforeTheyAreDefinedAndFilesMayBeGzipped) {
  write_gzipped(
      "a.ply.gz",
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n"
      "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n");
  create_directory(folder.path() / "parts");
  write_gzipped(
      "parts/b.pbrt.gz",
      R"(ObjectBegin "pane" NamedMaterial "red" Shape "plymesh" "string filename" "a.ply.gz" ObjectEnd Scale 9 9 9)");
  const Scene scene = read(R"(ObjectInstance "pane" Import "parts/b.pbrt.gz" Translate 0 0 1 ObjectInstance "pane"
      MakeNamedMaterial "red" "string type" "diffuse" "rgb reflectance" [1 0 0])");
  EXPECT_EQ(summarize(scene).triangles, 4);
  EXPECT_EQ(summarize(scene).bounds, (Bounds{Vec3(0), Vec3(1)}));
  EXPECT_EQ(&mesh_of(scene, 0), &mesh_of(scene, 1));
  EXPECT_EQ(material_of(scene), (Material{"red", Diffuse{Rgb(1, 0, 0)}}));
  folder.write("a.ply.gz", read_file(folder.path() / "a.ply.gz").substr(0, 30));
  EXPECT_EQ(error_loading("a.pbrt"), "a.ply.gz: the compressed data are cut short");
}

TEST_F(Pbrt, RoughnessIsRemappedUnlessToldOtherwise) {
  const auto glass = [&](const std::string& more) {
    return std::get<Dielectric>(material(R"(Material "dielectric" )" + more).bsdf_params);
  };
  EXPECT_EQ(glass(R"("float roughness" 0.0625)"), (Dielectric{{.multiple_scattering = false}, 1.5f, Rgb(1), 0.5f}));
  EXPECT_EQ(glass(R"("float roughness" 0.0625 "bool remaproughness" false)").roughness, 0.25f);
  EXPECT_EQ(glass(R"("float vroughness" 0.25 "bool remaproughness" "false")").anisotropy, 0.5f);
  EXPECT_EQ(
      std::get<Dielectric>(material(R"(Attribute "material" "float eta" 2 Material "dielectric")").bsdf_params).ior, 2);
}

TEST_F(Pbrt, SpectraBecomeColoursAndLightsAreNormalised) {
  EXPECT_EQ(std::get<Conductor>(
                material(R"(Material "conductor" "spectrum eta" "metal-Au-eta" "spectrum k" "metal-Au-k")").bsdf_params)
                .k,
            ior_of(Metal::gold).k);
  folder.write("flat.spd", "# Flat.\n300 0.25\n900 0.25\n");
  EXPECT_THAT(DVec3(std::get<Diffuse>(material(R"(Material "diffuse" "spectrum reflectance" "flat.spd")").bsdf_params)
                        .color.value),
              is_near(DVec3(0.25)));

  const auto emission = [&](const std::string& more) {
    return DVec3(material(R"(AreaLightSource "diffuse" )" + more).emission.value);
  };
  EXPECT_THAT(emission(R"("spectrum L" "stdillum-D65" "float scale" 3)"), is_near(DVec3(3), 0.01));
  EXPECT_THAT(emission(R"("blackbody L" 2856)"), is_near(emission(R"("spectrum L" "stdillum-A")"), 0.025))
      << "the fitted observer is good to about 1%";
  EXPECT_THAT(emission(R"("float power" 3.1415927 "bool twosided" true)"), is_near(DVec3(1)));
}

TEST_F(Pbrt, TheFilmsGainScalesEveryLight) {
  const Scene scene =
      read(R"(Film "rgb" "float iso" 200 WorldBegin LightSource "infinite" "rgb L" [1 2 3] Translate 0 1 0
      LightSource "point" "point3 from" [1 0 0] LightSource "distant" "float illuminance" 4
      LightSource "spot" "point3 to" [0 -1 0] "float coneangle" 20)");
  const std::vector<PlacedLight> lights = place(scene).lights;
  EXPECT_EQ(scene.environment.color, Rgb(2, 4, 6));
  EXPECT_EQ(lights.at(0).light, Light(PointLight{Rgb(2)}));
  EXPECT_EQ(lights.at(0).world_from_light.translation, DVec3(1, 1, 0));
  EXPECT_EQ(lights.at(1).light, Light(SunLight{Rgb(8), {0, 0, 1}}));
  EXPECT_EQ(lights.at(2).light, Light(SpotLight{Rgb(2), {0, -1, 0}, 40, 0.25f}));
}

TEST_F(Pbrt, TexturesAreScaledMixedAndInverted) {
  copy_sample_file("quarters.png", "a.png");
  const auto alpha = [&](const std::string& texture) {
    return material_of(
               read(R"(Texture "map" "float" "imagemap" "string filename" "a.png" "float vscale" 4 "float vdelta" 0.5
        Texture "it" "float" )" +
                    texture + triangle_shape + R"("texture alpha" "it")"))
        .opacity;
  };
  const auto [factor, scaled] = alpha(R"("scale" "texture tex" "map" "float scale" 0.5)");
  EXPECT_EQ(factor, 0.5f);
  EXPECT_EQ(scaled, (Texture{.image = scaled->image,
                             .scale = {1, 4},
                             .offset = {0, -3.5f},
                             .encoding = Encoding::srgb,
                             .channel = Channel::alpha_or_mean}));
  const auto ends_of = [&](const std::string& texture) {
    const Textured<float> it = alpha(texture);
    return Vec2(it.texture->bias, it.texture->bias + it.texture->gain) * it.value;
  };
  EXPECT_EQ(ends_of(R"("mix" "float tex1" 0.25 "float tex2" 0.5 "texture amount" "map")"), Vec2(0.25f, 0.5f));
  EXPECT_EQ(ends_of(R"("mix" "float tex1" 0.25 "float tex2" 0 "texture amount" "map")"), Vec2(0.25f, 0));
  EXPECT_EQ(ends_of(R"("mix" "texture tex1" "map" "float tex2" 1 "float amount" 0.25)"), Vec2(0.25f, 1));
  EXPECT_EQ(ends_of(R"("imagemap" "string filename" "a.png" "bool invert" true)"), Vec2(1, 0));

  // pbrt's first square is at the bottom left of the UVs, where our V is 1.
  const Texture squares = *alpha(R"("checkerboard" "float uscale" 2 "float vscale" 2)").texture;
  const Vec2 place = glm::fract(Vec2(0.1f, 0.9f) * squares.scale + squares.offset);
  EXPECT_EQ((place.x < 0.5f) == (place.y < 0.5f) ? squares.checker->even : squares.checker->odd, Rgb(1));
}

TEST_F(Pbrt, MediaFillShapesOrSurroundTheCamera) {
  const Scene scene = read(
      R"(MakeNamedMedium "fog" "string type" "homogeneous" "float scale" 0.5 MediumInterface "" "fog" Camera "perspective"
      WorldBegin MakeNamedMedium "tea" "string type" "homogeneous" "rgb sigma_a" [1 2 3] "rgb sigma_s" [0 0 0] "float g" 0.5
      MediumInterface "tea" "fog" Material "interface" Shape "sphere")");
  EXPECT_EQ(scene.environment.medium, (Medium{Rgb(0.5f), Rgb(0.5f)}));
  EXPECT_EQ(material_of(scene),
            (Material{.bsdf_params = Dielectric{.ior = 1}, .medium = Medium{{1, 2, 3}, Rgb(0), 0.5f}}));
}

TEST_F(Pbrt, SubdivisionEndsOnTheLimitSurface) {
  // The corners of a regular tetrahedron go a fifth of the way from its centre, at any level.
  for (const int levels : {0, 3}) {
    const Scene scene =
        read(fmt::format(R"(Shape "loopsubdiv" "integer levels" {} "point3 P" [5 5 5  5 -5 -5  -5 5 -5  -5 -5 5]
        "integer indices" [0 1 2  0 3 1  0 2 3  1 3 2])",
                         levels));
    EXPECT_EQ(mesh_of(scene).triangle_count(), 4 << 2 * levels);
    EXPECT_THAT(DVec3(mesh_of(scene).data().positions.at(0)), is_near(DVec3(1), 1e-5));
    EXPECT_THAT(DVec3(mesh_of(scene).data().normals.at(0)), is_near(glm::normalize(DVec3(1)), 1e-4));
  }
}

TEST_F(Pbrt, WarnsOnceOfEachKindOfThingThatItApproximatesOrIgnores) {
  const LoadedScene loaded = load("a.pbrt", R"(Integrator "bdpt" "bool visualizeweights" true
PixelFilter "mitchell"
Material "measured" Shape "nurbs" Shape "nurbs"
Shape "sphere" "float raduis" 2 "float zmax" 0)");
  EXPECT_THAT(loaded.notes, ElementsAre(R"(Integrator "bdpt" is replaced by our path tracer)"));
  EXPECT_THAT(loaded.warnings,
              ElementsAre(HasSubstr(R"(2:1: PixelFilter "mitchell" is replaced)"),
                          R"(a.pbrt:3:1: the material "measured" is drawn as diffuse)",
                          R"(a.pbrt:3:21: Shape "nurbs" is ignored)", HasSubstr("are drawn as triangles"),
                          R"(a.pbrt:4:16: "raduis" of Shape is ignored)"));
  EXPECT_THAT(DVec3(summarize(loaded.scene).bounds.upper), is_near({1, 1, 0}));
}

TEST_F(Pbrt, WarnsOfEachMaterialValueThatItBringsIntoRange) {
  for (const auto& [statement, warning] : std::map<std::string, std::string>{
           {R"(Material "diffuse" "rgb reflectance" [255 0 0])", "a reflectance above 1 is lowered"},
           {R"(Material "conductor" "float uroughness" -3)", "a negative roughness is raised"},
           {R"(Material "coateddiffuse" "float thickness" -1)", R"("thickness" is -1, and is replaced by 0)"},
           {R"(Material "coateddiffuse" "float g" 5)", R"("g" is 5, and is replaced by 0.99)"},
           {R"(Material "coatedconductor" "float interface.eta" 0.75)",
            R"("interface.eta" is 0.75, and is replaced by 1)"}}) {
    EXPECT_THAT(load("a.pbrt", statement + triangle_shape).warnings, ElementsAre(HasSubstr(warning)));
  }
  EXPECT_EQ(material(R"(Material "conductor" "integer roughness" 1)"),
            material(R"(Material "conductor" "float roughness" 1)"));
}

TEST_F(Pbrt, RefusesAnEncodingThatPbrtDoesNotKnow) {
  copy_sample_file("quarters.png", "a.png");
  const std::string text = R"(Texture "map" "spectrum" "imagemap" "string filename" "a.png" "string encoding" "srgb"
Material "diffuse" "texture reflectance" "map")";
  EXPECT_THAT(error_loading("a.pbrt", text + triangle_shape), HasSubstr(R"("encoding" must be "sRGB")"));
}

TEST_F(Pbrt, AcceptsAnyLineEndingsAndWhitespace) {
  for (const std::string& text : whitespace_variants("# é\nWorldBegin\n" + triangle_shape +
                                                     "# More.\n\"integer indices\" [ 0 1 # Three.\n2]\n")) {
    EXPECT_EQ(summarize(load("mes scènes/a b.PBRT", text).scene).triangles, 1);
  }
}

TEST_F(Pbrt, ErrorsHaveALocation) {
  expect_refusals(
      "a.pbrt",
      {{"Shap \"sphere\"", R"(:1:1: unknown directive "Shap"; did you mean "Shape"?)"},
       {"Translate 1 2", ":1:14: expected a finite number, but found the end of the file"},
       {"Shape \"sphere\n", ":1:7: the string does not end on its line"},
       {R"(Shape "sphere" "radius" 1)",
        R"(:1:16: expected a type and a name, such as "float radius", but found "\"radius\"")"},
       {R"(Shape "sphere" "float radius" [1)", R"(:1:33: expected "]", but found the end of the file)"},
       {"AttributeEnd", ":1:1: AttributeEnd has no beginning"},
       {R"(NamedMaterial "a" Shape "sphere")", R"(:1:1: unknown material "a"; none is defined)"},
       {triangle_shape + R"("integer indices" [0 1 3])", ":1:56: there is no vertex 3; the mesh has 3, counted from 0"},
       {R"(Shape "plymesh" "string filename" "b.ply")", ":1:17: cannot read b.ply: No such file or directory"},
       {R"(Include "a.pbrt")", ":1:1: files include each other: a.pbrt -> a.pbrt"},
       {R"(Material "hair" "float beta_n" 2 Shape "sphere")",
        R"(:1:1: Material "hair": "radial_roughness", which comes from "beta_n", must be from 0 to 1)"},
       {R"(Material "dielectric" "float eta" 900 Shape "sphere")",
        R"(:1:1: Material "dielectric": "ior", which comes from "eta", must be from 0.125 to 8)"},
       {R"(LightSource "point" "float scale" -1)", R"(:1:21: "scale" must be at least 0)"},
       {R"(Camera "perspective" "float fov" 180)",
        R"(:1:1: Camera "perspective": "fov" must be above 0 and below 180)"}});
  EXPECT_THAT(error_loading("a.pbrt", repeated("AttributeBegin ", 100'000)), HasSubstr("limit of 256 levels"));
  EXPECT_THAT(error_loading("a.pbrt", R"(Texture "a" "float" "scale" "texture tex" "a")" + triangle_shape +
                                          R"("texture alpha" "a")"),
              HasSubstr("limit of 256 levels"));
}

}  // namespace
}  // namespace twinray::test
