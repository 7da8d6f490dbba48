#include <fmt/format.h>

#include "scene/io/loading.h"

// These tests cover the habits of real exporters, and of the renderers whose files we read, that no specification
// describes.

namespace twinray::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string one_face(one_triangle_obj);

class Exporters : public LoadingTest {
 protected:
  LoadedScene with_mtl(const std::string& statements) const {
    folder.write("a b.mtl", "newmtl m\n" + statements);
    return load("a.obj", "mtllib \"a b.mtl\"\nusemtl m\n" + one_face);
  }

  LoadedScene mitsuba(const std::string& elements) const {
    return load("a.xml", "<scene version='3.0.0'>" + elements + "</scene>");
  }

  /// Returns a PLY file of one triangle, whose vertices have these values of these properties.
  static std::string ply(std::string_view type, std::array<std::string_view, 3> names, std::string_view values) {
    return fmt::format(
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "property {0} {1}\nproperty {0} {2}\nproperty {0} {3}\nelement face 1\nproperty list uchar int vertex_indices\n"
        "end_header\n0 0 0 {4}\n1 0 0 {4}\n0 1 0 {4}\n3 0 1 2\n",
        type, names[0], names[1], names[2], values);
  }
};

TEST_F(Exporters, ObjSurvivesOldNansAndShortFaces) {
  const LoadedScene loaded =
      load("a.obj", "v 0 0 0\nv 1 0 0#a\nv 0 1 0\nvn -1.#IND00 1.#QNAN 0\nf 1 2\nf 1//1 2//1 3//1\n");
  EXPECT_THAT(loaded.warnings, ElementsAre("a.obj:5:1: faces of fewer than 3 corners are ignored"));
  EXPECT_THAT(mesh_of(loaded.scene).data().indices, ElementsAre(UVec3(0, 1, 2)));
  EXPECT_THAT(load("a.obj", "usemtl m\n" + one_face).warnings, ElementsAre(HasSubstr("there is no mtllib")));
}

TEST_F(Exporters, MtlGlassStaysGlassBesideThePbrKeys) {
  const LoadedScene glass = with_mtl("Pr 0.25\nTf 1 1 1\nNi 1.4\nillum 7");
  EXPECT_EQ(bsdf_of<Dielectric>(glass.scene), (Dielectric{.ior = 1.4f, .roughness = 0.25f}));
  EXPECT_THAT(glass.warnings, IsEmpty());
  EXPECT_THAT(with_mtl("illum 4\nTf 0.1").warnings, ElementsAre(HasSubstr("Tf is ignored")));
  EXPECT_THAT(with_mtl("illum 4\nTf 1\nmap_Kd C:\\").warnings, IsEmpty());
}

TEST_F(Exporters, AWordAmongAnMtlColoursNumbersIsAWarning) {
  EXPECT_THAT(with_mtl("Kd 1 O.5 0").warnings, ElementsAre(HasSubstr(R"("O.5" is not a number)")));
  EXPECT_THAT(with_mtl("Kd 1 0.5 0 1\nKe 0 # off").warnings, IsEmpty());
}

TEST_F(Exporters, AnImageIsIdentifiedByItsContentsAndAnUnknownOneIsLeftOut) {
  copy_sample_file("quarters.png", "q.img");
  EXPECT_TRUE(bsdf_of<Diffuse>(with_mtl(R"(map_Kd ..\..\maps\q.img)").scene).color.texture);
  folder.write("q.ppm", "P6 1 1 255 abc");
  EXPECT_THAT(with_mtl("map_Kd q.ppm").warnings, ElementsAre(HasSubstr(".ppm images are not read")));
}

TEST_F(Exporters, PlyHasStrips) {
  const LoadedScene loaded =
      load("a.ply",
           "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
           "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
           "0 0 0\n1 0 0\n0 1 0\n1 1 0\n8 0 1 2 3 -1 3 0 1\n");
  EXPECT_THAT(mesh_of(loaded.scene).data().indices, ElementsAre(UVec3(0, 1, 2), UVec3(2, 1, 3), UVec3(3, 0, 1)));
}

TEST_F(Exporters, FloatColoursMayRunTo255AndAreLinearForMitsuba) {
  const auto first_color = [](const LoadedScene& loaded) { return Rgb(mesh_of(loaded.scene).data().colors.at(0)); };
  const std::array<std::string_view, 3> names{"red", "green", "blue"};
  const Rgb of_bytes = first_color(load("a.ply", ply("uchar", names, "255 128 0")));
  EXPECT_EQ(first_color(load("a.ply", ply("float", names, "255 128 0"))), of_bytes);

  const std::string shape = "<shape type='ply'><string name='filename' value='a.ply'/></shape>";
  folder.write("a.ply", ply("float", names, "1 0.5 0"));
  EXPECT_EQ(first_color(mitsuba(shape)), Rgb(1, 0.5, 0));
  folder.write("a.ply", ply("uchar", names, "255 128 0"));
  EXPECT_EQ(first_color(mitsuba(shape)), of_bytes);
}

TEST_F(Exporters, MitsubaFlipsAMirroredMeshUnlessItHasNormals) {
  const auto front = [&](const std::array<std::string_view, 3>& names) {
    folder.write("a.ply", ply("float", names, "0 0 1"));
    const LoadedScene loaded = mitsuba(
        "<shape type='ply'><string name='filename' value='a.ply'/><transform name='to_world'><scale "
        "x='-1'/></transform></shape>");
    return front_of(place(loaded.scene).shapes.at(0));
  };
  EXPECT_THAT(front({"a", "b", "c"}), is_near({0, 0, -1}));
  EXPECT_THAT(front({"nx", "ny", "nz"}), is_near({0, 0, 1}));
}

TEST_F(Exporters, MitsubaPlugInColoursAreExactAndNeutralValuesAreSilent) {
  const LoadedScene loaded = mitsuba(R"(
    <sensor type='perspective'><float name='principal_point_offset_x' value='0'/>
      <film type='hdrfilm'><rfilter type='gaussian'><float name='stddev' value='0.5'/></rfilter></film></sensor>
    <emitter type='constant'><spectrum type='d65' name='radiance'><float name='scale' value='2'/></spectrum></emitter>
    <shape type='disk'><bsdf type='diffuse'><texture type='srgb' name='reflectance'><rgb name='color' value='1,0.5,0'/></texture></bsdf></shape>
    <shape type='disk'><bsdf type='diffuse'><spectrum type='uniform' name='reflectance'><float name='value' value='0.25'/></spectrum></bsdf></shape>)");
  EXPECT_THAT(loaded.warnings, IsEmpty());
  EXPECT_EQ(loaded.scene.environment.color, Rgb(2));
  EXPECT_EQ(bsdf_of<Diffuse>(loaded.scene, 0).color.value, Rgb(1, 0.5, 0));
  EXPECT_EQ(bsdf_of<Diffuse>(loaded.scene, 1).color.value, Rgb(0.25));
  EXPECT_EQ(mitsuba("<sensor type='perspective'><float name='principal_point_offset_y' value='1'/></sensor>")
                .scene.camera.shift,
            Vec2(0, -1));
}

TEST_F(Exporters, PbrtReadsIntegerImagesAsSrgbAndItsHiddenLightsEmit) {
  copy_sample_file("quarters.png", "q.jpg");
  const LoadedScene loaded = load("a.pbrt", R"(WorldBegin
    Texture "t" "spectrum" "imagemap" "string filename" "q.jpg"
    Material "diffuse" "texture reflectance" "t"
    AreaLightSource "diffuse" Shape "sphere" "float alpha" 0)");
  EXPECT_EQ(bsdf_of<Diffuse>(loaded.scene).color.texture->encoding, Encoding::srgb);
  EXPECT_TRUE(material_of(loaded.scene).opacity.is_always(1));
  EXPECT_THAT(loaded.warnings, testing::IsEmpty());
  EXPECT_TRUE(loaded.scene.materials().back().light_only);
}

TEST_F(Exporters, APartOfAMixCanBeReplaced) {
  folder.write("a.pbrt", R"(WorldBegin
    MakeNamedMaterial "a" "string type" "diffuse" MakeNamedMaterial "b" "string type" "conductor"
    Material "mix" "string materials" ["a" "b"] Shape "sphere")");
  const Scene scene =
      load("a.json",
           R"({"materials": {"new": {"type": "plastic"}}, "nodes": [{"file": "a.pbrt", "materials": {"a": "new"}}]})")
          .scene;
  EXPECT_EQ(scene.material(bsdf_of<Mix>(scene).first.value()).name, "new");
  EXPECT_EQ(scene.material(bsdf_of<Mix>(scene).second.value()).name, "b");
}

TEST_F(Exporters, AnUnlitSurfaceIsNoLightAndEmissionIsLeftToAutoExposure) {
  const LoadedScene unlit = load("a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})");
  EXPECT_THAT(unlit.notes, Contains(HasSubstr("stands in a studio")));
  EXPECT_TRUE(with_mtl("Kd 0\nKe 0.5").may_need_studio);
}

}  // namespace
}  // namespace twinray::test
