// Curves, grids, hair, dispersion and nested textures, as the readers of other formats take them.

#include "scene/io/gltf_file.h"
#include "scene/query/corrections.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class RarerFeatures : public GltfTest {
 protected:
  Scene clean(const std::string& name, std::string_view text) const {
    LoadedScene loaded = load(name, text);
    EXPECT_THAT(loaded.warnings, IsEmpty());
    EXPECT_TRUE(corrections_in(loaded.scene).contains(correction::rarer_features));
    return std::move(loaded.scene);
  }

  Material pbrt_material(const std::string& statements) const {
    return material_of(clean("a.pbrt", statements + R"( Shape "sphere")"));
  }
};

TEST_F(RarerFeatures, PbrtsCurvesShareANode) {
  const Scene scene = clean("a.pbrt", R"(Material "hair" "float eumelanin" 0.5
    Shape "curve" "point3 P" [0 0 0  0 1 0  0 2 0  0 3 0] "float width0" 0.2 "float width1" 0
    Shape "curve" "point3 P" [0 0 0  6 0 0  6 6 0  0 6 0] "string basis" "bspline" "float width" 0.01)");
  const MeshData& curves = mesh_of(scene).data();
  EXPECT_THAT(curves.strands.counts, ElementsAre(2, 17));
  EXPECT_THAT(std::vector(curves.strands.radii.begin(), curves.strands.radii.begin() + 3),
              ElementsAre(0.1f, 0, 0.005f));
  EXPECT_THAT(curves.positions[2], is_near({5, 1, 0}));
  EXPECT_THAT(curves.positions[10], is_near({5.75, 3, 0}));
  EXPECT_EQ(std::get<Hair>(material_of(scene).bsdf_params).eumelanin, 0.5f);
  EXPECT_THAT(error_loading("a.pbrt", R"(Shape "curve" "point3 P" [0 0 0  0 1 0])"), HasSubstr("must have 4 points"));
}

TEST_F(RarerFeatures, PbrtsGridStaysWhereItWasDefined) {
  const std::string medium =
      R"(Translate 5 0 0 MakeNamedMedium "m" "string type" "uniformgrid" "integer nx" 2 "float density" )";
  const Scene scene =
      clean("a.pbrt", medium + R"([1 3] Translate 0 2 0 MediumInterface "m" "" Material "interface" Shape "sphere")");
  const Grid grid = material_of(scene).medium.value().grid;
  EXPECT_EQ(grid.voxels->value_at({2, 1, 1}, 0), 3);
  const Affine to_world = place(scene).shapes[0].world_from_shape * Affine::from_matrix(grid.matrix) *
                          grid.voxels->shape().local_from_index;
  EXPECT_THAT(to_world.point(DVec3(2, 1, 1)), is_near({5.75, 0.5, 0.5}));
  EXPECT_THAT(error_loading("a.pbrt", medium + R"([1] MediumInterface "m" "" Shape "sphere")"),
              HasSubstr("must have 2 numbers"));
}

TEST_F(RarerFeatures, PbrtsSpectraDisperse) {
  const auto dispersion = [&](const std::string& eta) {
    return std::get<Dielectric>(pbrt_material(R"(Material "dielectric" "spectrum eta" )" + eta).bsdf_params).dispersion;
  };
  EXPECT_FLOAT_EQ(dispersion(R"("glass-BK7")"), 20 / 64.17f);
  EXPECT_NEAR(dispersion("[486.13 1.51  587.56 1.5  656.27 1.49]"), 0.8, 1e-4);
}

TEST_F(RarerFeatures, PbrtsTranslucencyKeepsBothLobes) {
  const auto leaf = std::get<Principled>(
      pbrt_material(R"(Material "diffusetransmission" "rgb reflectance" [0.1 0.2 0] "rgb transmittance" [0.6 0.3 0])")
          .bsdf_params);
  EXPECT_THAT(leaf.color.value * (1 - leaf.diffuse_transmission.value), is_near({0.1, 0.2, 0}));
  EXPECT_THAT(leaf.diffuse_transmission_color.value * leaf.diffuse_transmission.value, is_near({0.6, 0.3, 0}));
}

TEST_F(RarerFeatures, MitsubasCurvesKeepTheirRadii) {
  const std::string scene = xml(R"(<shape type="linearcurve"><string name="filename" value="c.txt"/>
    <transform name="to_world"><scale value="2"/></transform></shape>)");
  folder.write("c.txt", "0 0 0 0.5\r\n# a remark\r\n0 1 0 0.25\r\n\r\n\r\n1 0 0 1\r\n1 1 0 1\r\n1 2 0 1");
  const Scene loaded = clean("a.xml", scene);
  EXPECT_THAT(mesh_of(loaded).data().strands.counts, ElementsAre(2, 3));
  EXPECT_EQ(Vec4(mesh_of(loaded).data().positions[1], mesh_of(loaded).data().strands.radii[1]), Vec4(0, 2, 0, 0.25f));
  folder.write("c.txt", "0 0 0 1\n0 1 0\n");
  EXPECT_THAT(error_loading("a.xml"), HasSubstr("c.txt:2"));
}

TEST_F(RarerFeatures, AModelWithNoFacesShowsItsPointsAndLines) {
  const std::array<std::vector<uint32_t>, 4> counts{{{1, 1, 1}, {2}, {4}, {3}}};
  for (size_t mode = 0; mode < counts.size(); ++mode) {
    file.set_primitive(fmt::format(R"("attributes": {{"POSITION": 0}}, "mode": {})", mode));
    EXPECT_EQ(mesh_of(read()).data().strands.counts, counts.at(mode));
  }
  const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  EXPECT_THAT(mesh_of(clean("a.obj", points)).data().strands.counts, ElementsAre(1, 1, 1));
  EXPECT_THAT(mesh_of(clean("a.obj", points + "l 1 2 3\n")).data().strands.counts, ElementsAre(3));
  EXPECT_THAT(load("a.obj", points + "l 1 2\nf 1 2 3\n").warnings, ElementsAre(HasSubstr("ignored")));
}

TEST_F(RarerFeatures, GltfHasDispersionAndDiffuseTransmission) {
  file.set_primitive(R"("attributes": {"POSITION": 0}, "material": 0)");
  file.members["materials"] = R"([{"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.5},
    "KHR_materials_volume": {"thicknessFactor": 1}, "KHR_materials_dispersion": {"dispersion": 2},
    "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [1, 0, 0]}}}])";
  const auto surface = std::get<Principled>(material_of(read()).bsdf_params);
  EXPECT_EQ(Vec2(surface.dispersion, surface.diffuse_transmission.value), Vec2(2, 0.25f));
  EXPECT_EQ(surface.diffuse_transmission_color.value, Rgb(1, 0, 0));
}

TEST_F(RarerFeatures, AnAnimationPointerMovesANode) {
  file.add<float>({0, 2}, "SCALAR");
  file.add<Vec3>({{0, 0, 4}, {0, 0, 8}}, "VEC3");
  const auto point_at = [&](std::string_view pointer) {
    file.members["animations"] =
        fmt::format(R"([{{"samplers": [{{"input": 2, "output": 3}}], "channels": [{{"sampler": 0,
      "target": {{"path": "pointer", "extensions": {{"KHR_animation_pointer": {{"pointer": "{}"}}}}}}}}]}}])",
                    pointer);
  };
  point_at("/nodes/0/translation");
  EXPECT_THAT(corner_in_world(read({.time = 1}), 0), is_near({0, 0, 6}));
  point_at("/materials/0/emissiveFactor");
  EXPECT_THAT(load("a.glb", file.bytes(), {{.time = 1}}).warnings, testing::Contains(HasSubstr("are ignored")));
}

}  // namespace
}  // namespace twinray::test
