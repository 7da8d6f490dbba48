#include <sys/stat.h>

#include "scene/io/loading.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Model : public LoadingTest {
 protected:
  Model() {
    copy_sample_file("quarters.png", "Text ures/Wood #1.PNG");
    copy_sample_file("tilt.png", "tilt.png");
  }

  LoadedScene with_library(const std::string& library) const {
    folder.write("my lib.mtl", library);
    return load("a.obj", "mtllib my lib.mtl\nusemtl paint #2\n" + std::string(one_triangle_obj));
  }

  Material material(const std::string& statements, const std::string& header = "") const {
    const LoadedScene loaded = with_library(header + "newmtl paint #2\n" + statements);
    EXPECT_THAT(loaded.warnings, IsEmpty());
    return material_of(loaded.scene);
  }
};

TEST_F(Model, EachGroupAndMaterialIsANodeWithItsOwnVertices) {
  const Scene scene = load("a.obj",
                           "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ng left wing\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 4\n"
                           "g tail\nf 2 3 4\ng left wing\nusemtl a\nf 3 2 1\n")
                          .scene;
  std::vector<std::string> parts;
  for (const PlacedShape& shape : place(scene).shapes) {
    parts.push_back(fmt::format("{} {} {} {}", scene.node(shape.node).name, scene.material(*shape.material).name,
                                (*shape.mesh)->triangle_count(), (*shape.mesh)->data().positions.size()));
  }
  EXPECT_THAT(parts, ElementsAre("left wing a 2 3", "left wing b 1 3", "tail b 1 3"));
  EXPECT_THAT(at_corners(mesh_of(scene, 2), &MeshData::positions),
              ElementsAre(Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)));
}

TEST_F(Model, SmoothingGroupsGiveNormalsWhereThereAreNone) {
  const auto first_normal = [&](const std::string& second_group) {
    const Scene scene =
        load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns 1\nf 1 2 3\ns " + second_group + "\nf 1 4 2\n").scene;
    return DVec3(at_corners(mesh_of(scene), &MeshData::normals).at(3));
  };
  EXPECT_THAT(first_normal("1"), is_near(glm::normalize(DVec3(0, 1, 1))));
  EXPECT_THAT(first_normal("2"), is_near({0, 1, 0}));
  EXPECT_THAT(first_normal("off"), is_near({0, 1, 0}));
}

TEST_F(Model, ColoursOfVerticesAndFacesAreSrgb) {
  const auto ply = [](const std::string& vertex, const std::string& face, const std::string& body) {
    return fmt::format(
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n{}"
        "element face 1\nproperty list uchar int vertex_indices\n{}end_header\n{}",
        vertex, face, body);
  };
  const std::string bytes = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.obj", "v 0 0 0 1 0.50196 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
           {"a.obj", "v 0 0 0 255 128 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n"},
           {"a.ply", ply(bytes, "", "0 0 0 255 128 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n")},
           {"a.ply", ply("", bytes, "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 255 128 0\n")}}) {
    const Scene scene = load(name, text).scene;
    EXPECT_THAT(DVec3(mesh_of(scene).data().colors.at(0)), is_near({1, 0.21586, 0}, 1e-4)) << text;
    EXPECT_EQ(bsdf_of<Diffuse>(scene).color, Textured(Rgb(1), Texture{.vertex_color = true}));
  }
}

TEST_F(Model, TexturesAreFoundAsOtherSystemsNameThem) {
  for (const std::string path :
       {"Text ures/Wood #1.PNG", R"(.\text URES\wood #1.png)", R"(C:\Users\a\Text ures\Wood #1.PNG)",
        "/elsewhere/TILT.png", "\"Text ures/Wood #1.PNG\""}) {
    for (const std::string& text : whitespace_variants("newmtl paint_#2\nmap_Kd " + path + "\n")) {
      if (text.find('\t') != std::string::npos) continue;  // That is another name.
      folder.write("b.mtl", text);
      const LoadedScene loaded = load("a.obj", "mtllib B.MTL\nusemtl paint_#2\n" + std::string(one_triangle_obj));
      EXPECT_TRUE(bsdf_of<Diffuse>(loaded.scene).color.texture) << text;
      EXPECT_EQ(loaded.files.size(), 3);
    }
  }
}

TEST_F(Model, AccentsInAPathMatchInAnyCaseAndEncoding) {
  folder.write("\u00c9t\u00e9 \u0414.png", read_file(import_folder() / "quarters.png"));
  for (const std::string path : {"\u00e9T\u00c9 \u0434.png", "E\u0301te\u0301 \u0414.png", "Ete \u0414.png"}) {
    folder.write("b.mtl", "newmtl paint\nmap_Kd " + path + "\n");
    const LoadedScene loaded = load("a.obj", "mtllib b.mtl\nusemtl paint\n" + std::string(one_triangle_obj));
    EXPECT_EQ(loaded.warnings.empty(), !path.starts_with("Ete")) << path;
  }
}

TEST_F(Model, ATimeGivesAWarningWhereNothingCanMove) {
  EXPECT_THAT(load("a.obj", one_triangle_obj, {{.time = 1}}).warnings,
              testing::ElementsAre("a.obj: the time is ignored, as nothing is animated"));
  EXPECT_THAT(load("b.json", R"({"nodes": [{"file": "a.obj", "time": 2}]})").warnings, testing::SizeIs(1));
  EXPECT_THAT(load("b.json", R"({"nodes": [{"file": "a.obj"}]})", {{.time = 1}}).warnings, testing::SizeIs(1));
}

TEST_F(Model, MapsHaveTheirOptions) {
  const Texture map =
      *std::get<Diffuse>(
           material("Kd 0 0 0\nmap_Kd -s 2 4 -o 0.5 0.25 0 -clamp on -mm 0.25 0.5 -blendu on tilt.png").bsdf_params)
           .color.texture;
  EXPECT_EQ(map, (Texture{.image = map.image,
                          .scale = {2, 4},
                          .offset = {0.5f, -3.25f},
                          .wrap = Wrap::clamp,
                          .gain = 0.5f,
                          .bias = 0.25f}));
}

TEST_F(Model, ABumpMapThatIsBlueIsANormalMap) {
  const Material normals = material("map_Bump tilt.png -bm 0.5");
  EXPECT_TRUE(normals.normal_map && !normals.bump.texture);
  EXPECT_EQ(normals.normal_strength, Vec2(0.5f));
  const Material heights = material("bump Text ures/Wood #1.PNG");
  EXPECT_TRUE(!heights.normal_map && heights.bump.texture);
}

TEST_F(Model, TheIlluminationModelChoosesTheBsdf) {
  EXPECT_EQ(material("Kd 0.5\nKa 1 1 1\nKe 3 2 1"), (Material{"paint #2", Diffuse{Rgb(0.5f)}, Rgb(3, 2, 1)}));
  EXPECT_EQ(material("Ks 0.25\nNs 30").bsdf_params, BsdfParams(Principled{.roughness = 0.5f, .specular = 0.5f}));
  EXPECT_EQ(material("Kd 0.01\nKs 0.9\nillum 5").bsdf_params, BsdfParams(Conductor{.color = Rgb(0.9f)}));
  EXPECT_EQ(material("Ni 1.3\nd 0.1\nillum 4"), (Material{"paint #2", Dielectric{.ior = 1.3f}}));
  EXPECT_EQ(material("illum 4\nTf 1 1 1\nNi 1").bsdf_params, BsdfParams(Diffuse{})) << "as Maya writes every material";
  EXPECT_EQ(material("Pr 0.25\nPm 1\nPc 0.5\nPs 0.125\naniso 0.75\nanisor 0.25").bsdf_params,
            BsdfParams(Principled{{.anisotropy = 0.75f, .anisotropy_rotation = 90},
                                  Rgb(0.8f),
                                  1,
                                  0.25f,
                                  1.5f,
                                  1,
                                  Rgb(1),
                                  0,
                                  false,
                                  0.5f,
                                  0,
                                  {},
                                  1,
                                  Rgb(0.125f)}));
  EXPECT_EQ(material("Ns 250\nKa 0.75 0.75 0.75\nKs 0.5 0.5 0.5\nillum 3", "# Blender 4.2 MTL File\n").bsdf_params,
            BsdfParams(Principled{.metallic = 0.75f, .roughness = 0.5f}));
}

TEST_F(Model, OpacityComesFromDOrTrButTr1IsOpaque) {
  EXPECT_EQ(material("d 0.25\nTr 0.25").opacity, 0.25f);
  EXPECT_EQ(material("Tr 0.25").opacity, 0.75f);
  EXPECT_EQ(material("Tr 1").opacity, 1);
}

TEST_F(Model, WhatIsMissingOrLeftOutGivesAWarning) {
  EXPECT_THAT(load("a.obj", "mtllib x.mtl y.mtl\nusemtl a\n" + std::string(one_triangle_obj)).warnings,
              ElementsAre(R"(a.obj:1:8: the material library "x.mtl" is missing)",
                          R"(a.obj:1:14: the material library "y.mtl" is missing)"));
  EXPECT_THAT(with_library("").warnings, ElementsAre(R"(my lib.mtl: the material "paint #2" is not defined)"));
  folder.write("a.dds", "DDS ");
  EXPECT_THAT(with_library("newmtl paint #2\nKd 2\nmap_Kd gone.png\nmap_d a.dds\ndisp tilt.png").warnings,
              ElementsAre("my lib.mtl:4:7: .dds images are not read",
                          "my lib.mtl:2:4: MTL values that are out of range are clamped",
                          R"(my lib.mtl:3:8: the image "gone.png" is missing)",
                          R"(my lib.mtl:5:6: the MTL statement "disp" is ignored)"));
}

TEST_F(Model, UrlsPipesAndDevicesAreRefused) {
  ASSERT_EQ(mkfifo((folder.path() / "pipe.png").c_str(), 0600), 0);
  const auto error_with = [&](const std::string& map) {
    return error_from([&] { with_library("newmtl paint #2\nmap_Kd " + map); });
  };
  EXPECT_THAT(error_with("http://host.invalid/a.png"), HasSubstr("is a URL"));
  EXPECT_THAT(error_with("pipe.png"), HasSubstr("is a folder, a pipe or a device"));
  EXPECT_THAT(error_with("/dev/null"), HasSubstr("is a folder, a pipe or a device"));
  EXPECT_THAT(error_loading("a.obj", "mtllib pipe.png\n" + std::string(one_triangle_obj)), HasSubstr("a pipe"));
}

TEST_F(Model, ASceneJsonReplacesMaterialsByNameAndSharesTheMeshes) {
  folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl wood\nf 1 2 3\nusemtl pane\nf 3 2 1\n");
  const auto scene_with = [](const std::string& name) {
    return fmt::format(R"({{"materials": {{"glass": {{"type": "dielectric"}}}},
"nodes": [{{"file": "a.obj", "materials": {{"{}": "glass"}}}}, {{"file": "a.obj"}}]}})",
                       name);
  };
  const Scene scene = load("a.json", scene_with("pane")).scene;
  std::vector<std::string> names(4);
  for (size_t shape = 0; shape < names.size(); ++shape) names[shape] = material_of(scene, shape).name;
  EXPECT_THAT(names, ElementsAre("wood", "glass", "wood", "pane"));
  EXPECT_EQ(&mesh_of(scene, 1), &mesh_of(scene, 3));
  EXPECT_EQ(scene.environment, Environment()) << "a scene.json is lit by what it names";
  EXPECT_EQ(error_loading("a.json", scene_with("pain")),
            R"(a.json:2:42: unknown material of that file "pain"; did you mean "pane"?)");
}

TEST_F(Model, AnotherEnvironmentCanBeChosen) {
  const auto environment = [&](const std::filesystem::path& name) {
    return load("a.obj", one_triangle_obj, {.environment = name}).scene.environment;
  };
  EXPECT_EQ(environment("none"), Environment());
  EXPECT_EQ(environment(import_folder() / "six.exr").image->texels().width, 64);
  EXPECT_THAT(error_from([&] { environment("gone.hdr"); }), HasSubstr("gone.hdr: No such file"));
}

}  // namespace
}  // namespace twinray::test
