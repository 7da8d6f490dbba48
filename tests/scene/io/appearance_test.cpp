#include "base/read_file.h"
#include "scene/io/loading.h"
#include "scene/io/save.h"

// These tests take materials, textures and lights through the readers and the writer.

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Appearance : public LoadingTest {
 protected:
  std::string image_bytes = read_file(source_folder() / "tests/scenes/images/letter.png");
  std::filesystem::path image_path = folder.write("my maps/wall.png", image_bytes);

  /// Loads a Mitsuba scene with one sphere that has the given contents, followed by the rest.
  Scene from_mitsuba(std::string_view in_sphere, std::string_view rest = "") const {
    LoadedScene loaded = load(
        "a.xml", fmt::format(R"(<scene version="3.0.0"><shape type="sphere">{}</shape>{}</scene>)", in_sphere, rest));
    EXPECT_THAT(loaded.warnings, IsEmpty());
    return std::move(loaded.scene);
  }
};

TEST_F(Appearance, AnImageIsReadOnceAndCountsAmongTheScenesFiles) {
  const LoadedScene loaded = load("a.json", R"({"environment": {"image": "my maps/wall.png"},
    "materials": {"wall": {"color": {"image": "my maps\\wall.png", "factor": 0.5, "wrap": "clamp"}}}})");
  const Texture expected{.image = loaded.scene.environment.image, .wrap = Wrap::clamp};
  EXPECT_EQ(loaded.scene.materials()[0].bsdf_params, BsdfParams(Diffuse{{Rgb(0.5f), expected}}));
  EXPECT_THAT(loaded.files, testing::Contains(image_path));
}

TEST_F(Appearance, MissingImageIsAWarningAndDamagedTexelsAreCounted) {
  const std::array texels{NAN, -1.0f, 1e30f, 1.0f};
  folder.write("sky.pfm", "Pf\n4 1\n-1.0\n" + std::string(reinterpret_cast<const char*>(texels.data()), sizeof texels));
  const LoadedScene loaded = load("a.json", R"({"environment": {"image": "sky.pfm"},
"materials": {"wall": {"color": {"image": "gone.png"}, "normal_map": {"image": "gone.png"}}}})");
  EXPECT_EQ(loaded.scene.materials()[0], Material{"wall"});
  EXPECT_THAT(loaded.warnings,
              ElementsAre(R"(a.json:2:43: the image "gone.png" is missing)", HasSubstr(R"("sky.pfm" has 3 texels)")));
}

TEST_F(Appearance, ErrorsNameTheFieldAndItsLocation) {
  folder.write("short.png", image_bytes.substr(0, 60));
  EXPECT_THAT(load("a.json", R"({"materials": {"m": {"color": {"image": "short.png"}}}})").warnings,
              ElementsAre(testing::AllOf(HasSubstr("short.png"), HasSubstr("the file is cut short"))));
  for (const auto& [material, message] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {R"("color": {"image": "my maps"})", "is a folder"},
           {R"("color": {"scael": 2})", R"(did you mean "scale"?)"},
           {R"("color": {"factor": 2})", R"("color" must be from 0 to 1)"},
           {R"("color": {"uv_set": 2})", R"("uv_set" must be)"},
           {R"("type": "conductor", "metal": "gould")", R"(did you mean "gold"?)"},
           {R"("medium": {"anisotropy": 1})", R"(:1:47: "anisotropy" must be)"},
           {R"("type": "mix", "first": "n")", R"(unknown material "n")"},
           {R"("type": "mix", "second": "m")", "contains itself"}}) {
    EXPECT_THAT(error_loading("a.json", fmt::format(R"({{"materials": {{"m": {{{}}}}}}})", material)),
                HasSubstr(std::string(message)));
  }
}

TEST_F(Appearance, SavingCopiesImagesByteForByteAndKeepsEveryAttribute) {
  Scene scene =
      load("a.json", R"({"materials": {"wall": {"bump": {"image": "my maps/wall.png", "factor": 0.1}}}})").scene;
  const std::vector<Vec4> numbers(100, {0.1f, -2, 3, 1});
  const MeshData mesh{.positions = std::vector(100, Vec3(1)),
                      .indices = {{0, 1, 99}},
                      .second_uvs = std::vector(100, Vec2(4, 5)),
                      .colors = numbers,
                      .tangents = numbers};
  scene.add_node({.shape = std::make_shared<const Mesh>(mesh)});
  save_scene(scene, folder.path() / "b.json");
  remove(image_path);

  const Scene saved = load_scene(folder.path() / "b.json").scene;
  EXPECT_EQ(saved.materials()[0].bump.value, 0.1f);
  EXPECT_EQ(saved.materials()[0].bump.texture->image->file_bytes(), image_bytes);
  const MeshData& data = mesh_of(saved).data();
  EXPECT_EQ(std::tie(data.second_uvs, data.colors, data.tangents),
            std::tie(mesh.second_uvs, mesh.colors, mesh.tangents));
}

TEST_F(Appearance, MitsubasAlphasBecomeRoughnessAndAnisotropy) {
  const Scene scene = from_mitsuba(R"(<bsdf type="roughconductor"><string name="material" value="Au"/>
      <float name="alpha_u" value="0.04"/><float name="alpha_v" value="0.28"/></bsdf>)");
  const auto& metal = std::get<Conductor>(material_of(scene).bsdf_params);
  EXPECT_FLOAT_EQ(metal.roughness.value, 0.2f);
  EXPECT_FLOAT_EQ(metal.anisotropy.value, 0.5f);
  EXPECT_EQ(std::tuple(metal.anisotropy_rotation.value, metal.metal, metal.distribution, metal.multiple_scattering),
            std::tuple(90, Metal::gold, Distribution::beckmann, false));
}

TEST_F(Appearance, MitsubasWrappersBecomeOneMaterial) {
  const Scene scene = from_mitsuba(R"(<bsdf type="mask"><float name="opacity" value="0.25"/><bsdf type="bumpmap">
      <float name="scale" value="0.5"/>
      <texture type="bitmap"><string name="filename" value="my maps/wall.png"/><boolean name="raw" value="true"/>
        <transform name="to_uv"><scale x="2" y="3"/><rotate z="1" angle="90"/><translate x="0.5"/></transform></texture>
      <bsdf type="twosided"><bsdf type="blendbsdf"><float name="weight" value="0.75"/>
        <bsdf type="diffuse"/><bsdf type="plastic"><boolean name="nonlinear" value="true"/></bsdf>
      </bsdf></bsdf></bsdf></bsdf>)");
  const Material& material = material_of(scene);
  EXPECT_EQ(std::tuple(material.opacity.value, material.bump.value, material.one_sided),
            std::tuple(0.25f, 0.5f, false));
  const Texture& height = *material.bump.texture;
  EXPECT_EQ(
      height,
      (Texture{
          .image = height.image, .scale = {2, 3}, .rotate = -90, .offset = {0.5f, 0}, .encoding = Encoding::linear}));
  const Mix& mix = std::get<Mix>(material.bsdf_params);
  EXPECT_EQ(mix.amount, 0.75f);
  EXPECT_TRUE(std::get<Plastic>(scene.material(mix.second.value()).bsdf_params).nonlinear);
  EXPECT_FALSE(scene.material(mix.first.value()).one_sided);
}

TEST_F(Appearance, MitsubasSpotsAndEnvironmentMapsKeepTheirAngles) {
  const Scene scene = from_mitsuba("", R"(<emitter type="spot"><float name="cutoff_angle" value="30"/></emitter>
      <emitter type="envmap"><string name="filename" value="my maps/wall.png"/><transform name="to_world">
        <rotate x="1" angle="10"/><rotate y="1" angle="20"/><rotate z="1" angle="30"/></transform></emitter>)");
  EXPECT_EQ(place(scene).lights.at(0).light, Light(SpotLight{Rgb(1), {0, 0, 1}, 60, 0.25f, Falloff::linear}));
  EXPECT_EQ(scene.environment.rotation, 180);
  EXPECT_THAT(scene.environment.orientation, is_near({10, 20, 30}, 1e-4));
}

}  // namespace
}  // namespace twinray::test
