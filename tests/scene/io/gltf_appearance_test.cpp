#include "scene/io/gltf_file.h"

namespace twinray::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GltfAppearance : public GltfTest {
 protected:
  GltfAppearance() {
    file.members["images"] =
        fmt::format(R"([{{"bufferView": {}}}])", file.add_view(read_file(import_folder() / "quarters.png")));
    file.members["textures"] = R"([{"source": 0}, {"source": 0, "sampler": 0}])";
    file.members["samplers"] = R"([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])";
    file.set_primitive(R"("attributes": {"POSITION": 0, "TEXCOORD_3": 1}, "material": 0)");
  }

  Material material(const std::string& text) {
    file.members["materials"] = "[{" + text + "}]";
    return material_of(read());
  }

  /// Reads a material with extensions, whose names are given as @name, without "KHR_materials_".
  Principled extended(std::string extensions) {
    for (size_t at = 0; (at = extensions.find('@')) != std::string::npos;) extensions.replace(at, 1, "KHR_materials_");
    return std::get<Principled>(material(R"("extensions": {)" + extensions + "}").bsdf_params);
  }
};

TEST_F(GltfAppearance, TheDefaultIsARoughMetalWhoseBackIsCulled) {
  const Material usual = material("");
  EXPECT_EQ(usual.bsdf_params, BsdfParams(Principled{.color = Rgb(1), .metallic = 1, .roughness = 1}));
  EXPECT_TRUE(usual.cull_back && !usual.emits_both_sides);
  const Material both = material(R"("doubleSided": true)");
  EXPECT_TRUE(!both.cull_back && both.emits_both_sides);
}

TEST_F(GltfAppearance, TexturesHaveTheirChannelsSamplersAndTransforms) {
  const Material painted = material(R"("alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": {
      "baseColorFactor": [1, 0.5, 0, 0.75], "metallicRoughnessTexture": {"index": 0}, "baseColorTexture": {"index": 1, "extensions":
      {"KHR_texture_transform": {"scale": [2, 3], "rotation": 1.5707964, "offset": [0.5, 0], "texCoord": 3}}}})");
  const auto& surface = std::get<Principled>(painted.bsdf_params);
  const Texture& base = *surface.color.texture;
  EXPECT_EQ(base, (Texture{.image = base.image,
                           .scale = {2, 3},
                           .rotate = 90,
                           .offset = {0.5f, 0},
                           .uv_set = 1,
                           .wrap = Wrap::clamp,
                           .wrap_v = Wrap::mirror,
                           .filter = TexelFilter::nearest}));
  EXPECT_EQ(mesh_of(read()).data().second_uvs.size(), 3) << "the file's fourth set has become the second";
  EXPECT_EQ(*surface.metallic.texture, (Texture{.image = base.image, .channel = Channel::blue}));
  EXPECT_EQ(surface.roughness.texture->channel, Channel::green);
  EXPECT_EQ(painted.opacity.value, 0.75f);
  EXPECT_EQ(painted.opacity.texture->channel, Channel::alpha);
  EXPECT_EQ(painted.opacity_cutoff, 0.25f);
  EXPECT_TRUE(material(R"("pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]})").opacity.is_always(1));
}

TEST_F(GltfAppearance, GlassIsThinUnlessItHasAVolume) {
  EXPECT_TRUE(extended(R"("@transmission": {"transmissionFactor": 1})").thin);
  const Principled solid = extended(R"("@transmission": {"transmissionFactor": 1}, "@ior": {"ior": 1.25},
      "@volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.36787944, 0.13533528]})");
  EXPECT_TRUE(!solid.thin && solid.ior == 1.25f);
  EXPECT_THAT(DVec3(material_of(read()).medium.value().absorption), is_near({0, 0.5, 1}));
}

TEST_F(GltfAppearance, ReadsEachLayer) {
  const Principled layered = extended(R"("@clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25},
      "@sheen": {"sheenColorFactor": [1, 0, 0]}, "@specular": {"specularFactor": 0.75, "specularColorFactor": [2, 1, 1]},
      "@iridescence": {"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMaximum": 700},
      "@anisotropy": {"anisotropyStrength": 0.125, "anisotropyRotation": -1.5707964})");
  EXPECT_EQ(layered, (Principled{{.anisotropy = 0.125f, .anisotropy_rotation = 270},
                                 Rgb(1),
                                 1,
                                 1,
                                 1.5f,
                                 0.75f,
                                 Rgb(2, 1, 1),
                                 0,
                                 false,
                                 0.5f,
                                 0.25f,
                                 {},
                                 1,
                                 Rgb(1, 0, 0),
                                 0,
                                 1,
                                 2,
                                 700,
                                 100}));
}

TEST_F(GltfAppearance, GlossinessBecomesRoughness) {
  const Principled old =
      extended(R"("@pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0.5, 1], "specularFactor": [0.04, 0.08, 1],
      "glossinessFactor": 0.75, "specularGlossinessTexture": {"index": 0}})");
  EXPECT_EQ(old.color, Rgb(0, 0, 0.5f));
  EXPECT_EQ(old.metallic, 0);
  EXPECT_THAT(DVec3(old.specular_color.value), is_near({1, 2, 25}, 1e-5));
  EXPECT_EQ(
      old.roughness,
      Textured(1.0f,
               Texture{.image = old.roughness.texture->image, .channel = Channel::alpha, .gain = -0.75f, .bias = 1}));
}

TEST_F(GltfAppearance, UnlitMaterialsEmitAndEmissionKeepsItsUnits) {
  const Material unlit = material(
      R"("pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}, "extensions": {"KHR_materials_unlit": {}})");
  EXPECT_EQ(unlit.emission, Rgb(1, 0.5f, 0));
  EXPECT_EQ(unlit.bsdf_params, BsdfParams(Diffuse{Rgb(0)}));
  EXPECT_FALSE(load("a.glb", file.bytes()).needs_exposure);
  EXPECT_EQ(
      material(
          R"("emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 800}})")
          .emission,
      Rgb(800, 400, 0));
  EXPECT_TRUE(load("a.glb", file.bytes()).needs_exposure);
}

TEST_F(GltfAppearance, AVariantSwapsMaterials) {
  file.members["materials"] = R"([{"name": "plain"}, {"name": "navy"}])";
  file.members["extensions"] = R"({"KHR_materials_variants": {"variants": [{"name": "Pale"}, {"name": "Navy"}]}})";
  file.set_primitive(
      R"("attributes": {"POSITION": 0}, "material": 0, "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}})");
  EXPECT_EQ(material_of(read()).name, "plain");
  EXPECT_EQ(material_of(read({.choices = {.variant = "Pale"}})).name, "plain");
  EXPECT_EQ(material_of(read({.choices = {.variant = "Navy"}})).name, "navy");
  EXPECT_THAT(load("a.glb", file.bytes()).notes, testing::Contains(HasSubstr(R"(variants "Pale", "Navy")")));
}

TEST_F(GltfAppearance, AMissingImageIsAWarningAndABrokenOneAnError) {
  file.members["materials"] = R"([{"emissiveTexture": {"index": 0}}])";
  file.members["images"] = R"([{"uri": "gone%20away.png"}])";
  EXPECT_THAT(load("a.glb", file.bytes()).warnings, ElementsAre(HasSubstr(R"(the image "gone away.png" is missing)")));
  file.members["images"] =
      R"([{"name": "skin", "uri": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUn////9/////CAIAAAA="}])";
  EXPECT_THAT(error(), testing::StartsWith(
                           R"(a.glb: image "skin": not a readable image: it claims 2147483647x2147483647 pixels)"));
}

TEST_F(GltfAppearance, CamerasAndLightsIgnoreTheirNodesScale) {
  file.members["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 1.5707964, "aspectRatio": 0.5}},
      {"name": "plan", "type": "orthographic", "orthographic": {"xmag": 1.5, "ymag": 3}}])";
  file.members["extensions"] =
      R"({"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 900, "color": [1, 0.5, 0],
      "spot": {"innerConeAngle": 0.19634955, "outerConeAngle": 0.7853982}}]}})";
  file.members["nodes"] =
      R"([{"translation": [0, 5, 0], "scale": [3, 3, 3], "children": [1]}, {"camera": 0, "rotation": [0, 1, 0, 1]},
      {"camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}}])";
  const Scene scene = read();
  const View view = view_of(scene.camera, 1);
  EXPECT_THAT(view.position, is_near({0, 5, 0}));
  EXPECT_THAT(view.forward, is_near({-1, 0, 0}));
  EXPECT_THAT(view.right, is_near({0, 0, -1}));
  EXPECT_EQ(Vec2(scene.settings.width, scene.settings.height), Vec2(640, 1280));
  EXPECT_EQ(scene.cameras.at(1).name, "plan");
  EXPECT_EQ(scene.cameras.at(1).camera.size, 6);
  EXPECT_EQ(place(scene).lights.at(0).light,
            Light(SpotLight{Rgb(900, 450, 0), {0, 0, -1}, 90, 0.75f, Falloff::squared}));
  EXPECT_EQ(scene.environment, Environment()) << "it has a light, and so no studio";
}

TEST_F(GltfAppearance, EachCameraKeepsItsClippingPlanesAndItsShape) {
  file.members["materials"] = "[{}]";
  const auto with = [&](const std::string& second) {
    file.members["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 1, "aspectRatio": 2, "znear": 0.25}},
        {"type": "perspective", "perspective": {"yfov": 1, )" +
                              second + "}}]";
    file.members["nodes"] =
        R"([{"mesh": 0, "children": [1, 2]}, {"camera": 0}, {"camera": 1, "translation": [0, 0, 5]}])";
    return load("a.glb", file.bytes());
  };
  EXPECT_EQ(with(R"("zfar": 6)").scene.camera.near_plane, 0.25f);
  EXPECT_THAT(with(R"("zfar": 6, "aspectRatio": 2)").warnings, testing::IsEmpty());
  EXPECT_EQ(with(R"("zfar": 4)").scene.cameras[1].camera.far_plane, 4);
  EXPECT_EQ(with(R"("zfar": 3e38)").scene.cameras[1].camera.far_plane, std::nullopt);
  EXPECT_EQ(with(R"("aspectRatio": 1)").scene.cameras[1].camera.image_height, 1280);
  EXPECT_EQ(with(R"("aspectRatio": 2)").scene.cameras[1].camera.image_height, 0);
}

TEST_F(GltfAppearance, AnEmissiveLabelOrDetailDoesNotCountAsLighting) {
  const auto has_studio = [&](const std::string& emission, float size) {
    file.members["materials"] = "[{" + emission + "}]";
    file.members["meshes"] =
        R"([{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}, {"primitives": [{"attributes": {"POSITION": 0}}]}])";
    file.members["nodes"] = fmt::format(R"([{{"mesh": 0, "scale": [{0}, {0}, {0}]}}, {{"mesh": 1}}, {{{1}}}])", size,
                                        file.members.contains("cameras") ? R"("camera": 0)" : "");
    return read().environment.image != nullptr;
  };
  const std::string white = R"("emissiveFactor": [1, 1, 1])";
  EXPECT_TRUE(has_studio("", 1));
  EXPECT_FALSE(has_studio(white, 1));
  EXPECT_TRUE(has_studio(white, 0.1f));
  EXPECT_TRUE(has_studio(white + R"(, "emissiveTexture": {"index": 0})", 1));
  file.members["cameras"] = R"([{"type": "perspective", "perspective": {"yfov": 1}}])";
  EXPECT_FALSE(has_studio(white, 0.1f));
}

}  // namespace
}  // namespace twinray::test
