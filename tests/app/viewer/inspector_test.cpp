#include "app/viewer/inspector_fixture.h"
#include "app/viewer/sofa.h"
#include "base/helper_program.h"
#include "base/read_file.h"

namespace twinray::viewer {
namespace {

using testing::ElementsAre;

constexpr const char* plain_ball = R"({"shape": {"type": "sphere"}, "material": "it"})";
constexpr const char* plain_box = R"({"shape": {"type": "box", "size": 1.5}, "material": "it"})";

TEST_F(InspectorTest, AShapeIsFilledWithAMedium) {
  open(R"({"shape": {"type": "cylinder"}, "material": "it"})");
  click("Interior medium");
  click_control("Medium");
  EXPECT_EQ(places_of("This surface lets no light into the medium. For smoke,").size(), 1);
  choose("Type", "Dielectric");
  type("IOR", "1");
  expect_visible([&] { type("Density", "2"); });
  expect_visible([&] { type("Absorption", "2"); });
  expect_visible([&] { type("Density", "*2"); });
  type("Density", "0");
  type("Density", "8");
  expect_visible([&] { type("Anisotropy", "0.5"); });
  EXPECT_EQ(saved_material().medium, (Medium{.absorption = {4, 0, 0}, .scattering = Rgb(4), .anisotropy = 0.5f}));
}

TEST_F(InspectorTest, IsDrawnAtTheSmallestScale) {
  apply_theme(0.5f);
  open(R"({"shape": {"type": "cylinder"}, "material": "it"})");
  EXPECT_EQ(places_of("Interior medium").size(), 1);
}

TEST_F(InspectorTest, SmokeGetsGridsOfDensityAlbedoAndTemperature) {
  open(R"({"shape": {"type": "box", "size": 2}})");
  click("Preset?");
  expect_visible([&] { click("Smoke"); });
  expect_visible([&] { open_file("Grid", "puff.vol"); });
  expect_visible([&] { click("Fit the grids to the shape"); });
  expect_visible([&] { open_file("Albedo grid", "tint.vol"); });
  expect_visible([&] { open_file("Temperature grid", "puff.vol"); });
  expect_visible([&] { type("Kelvins", "1400"); });
  click("Placement and filter");
  expect_visible([&] { choose("Filter", "Nearest"); });

  const Medium medium = saved_material().medium.value();
  EXPECT_EQ(medium.grid.voxels->source().path.filename(), "puff.vol");
  EXPECT_EQ(medium.grid.filter, TexelFilter::nearest);
  EXPECT_NEAR(max_component(Affine::from_matrix(medium.grid.matrix).bounds(medium.grid.voxels->bounds()).upper), 1,
              1e-5);
  EXPECT_EQ(medium.albedo_grid.voxels->source().path.filename(), "tint.vol");
  EXPECT_EQ(medium.temperature_grid.matrix, medium.grid.matrix);
  EXPECT_EQ(medium.kelvins, 1400);
}

TEST_F(InspectorTest, AGridIsChosenWithinAVdbFile) {
  if (find_own_program("twinray-vdb").empty()) GTEST_SKIP() << "twinray-vdb was not built";
  open(plain_box, R"({"type": "dielectric", "ior": 1, "medium": {}})");
  open_file("Temperature grid", "blocks.vdb");
  open_file("Grid", "blocks.vdb");
  EXPECT_EQ(saved_material().medium->temperature_grid.voxels->source().name, "temperature");
  type("Name in file", "heat");
  EXPECT_THAT(await_notice("not opened"), testing::HasSubstr(R"("density" "temperature")"));
  type("Name in file", "temperature");
  await_edit();
  EXPECT_EQ(saved_material().medium->grid.voxels->source().name, "temperature");
}

class GridFile : public InspectorTest, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Inspector, GridFile, testing::Values("puff.vol", "blocks.vdb"));

TEST_P(GridFile, ItsVoxelsArePaintedAndSavedBesideIt) {
  const std::string& file = GetParam();
  if (file.ends_with(".vdb") && find_own_program("twinray-vdb").empty()) GTEST_SKIP() << "twinray-vdb was not built";
  const std::string original = read_file(at(file));
  open(R"({"shape": {"type": "box", "size": 2}, "material": "it"})",
       R"({"type": "dielectric", "ior": 1, "medium": {"absorption": 1, "grid": ")" + file + R"("}})");
  click("Fit the grids to the shape");
  click("Paint");
  type("Value", "77");
  expect_visible([&] { click("Paint the ball"); });

  const SharedVoxels voxels = saved_material().medium->grid.voxels;
  EXPECT_EQ(voxels->value_at(voxels->shape().voxels / 2U, 0), 77);
  EXPECT_EQ(read_file(at(file)), original);
}

TEST_F(InspectorTest, CurvesAreReshaped) {
  open(R"({"shape": {"type": "curves", "points": [[-1, -1, 0], [0, 1, 0], [1, -1, 0]], "radii": [0.2, 0.1, 0],
                     "attributes": {"age": [1, 2, 3]}}})");
  choose("Basis", "B-spline");
  await_notice("needs at least 4");
  expect_visible([&] { type("Largest radius", "0.4"); });
  type("Point to edit", "1");
  click("Insert after");
  expect_visible([&] { type("Point's position", "1"); });
  expect_visible([&] { type("Point's radius", "0.3"); });
  expect_visible([&] { choose("Basis", "B-spline"); });

  const SharedMesh mesh = std::get<SharedMesh>(saved_node().shape.value());
  EXPECT_EQ(mesh->data().strands.basis, CurveBasis::bspline);
  EXPECT_THAT(mesh->data().strands.radii, ElementsAre(0.4f, 0.2f, 0.3f, 0));
  EXPECT_EQ(mesh->data().positions.at(2), Vec3(1, 0, 0));
  EXPECT_THAT(mesh->data().attributes.at(0).values, ElementsAre(1, 2, 2, 3));
}

TEST_F(InspectorTest, ThePointsOfAnImportedFileAreEdited) {
  folder.write("cloud.obj", "v -1 0 0\nv 0 0 0\nv 1 0 0\n");
  open(R"({"file": "cloud.obj"})");
  const Scene& scene = workspace().document.scene();
  NodePath path = top(0);
  while (!scene.node(path.back()).shape) path.push_back(nodes_below(scene.node(path.back())).at(0));
  workspace().document.select(path);
  draw();
  expect_visible([&] { type("Largest radius", "0.25"); });
  expect_visible([&] { click("Remove"); });
  expect_visible([&] { click("Insert after"); });

  const Scene saved = save();
  const auto is_edited = [](const Node& node) {
    return node.shape && std::get<SharedMesh>(*node.shape)->data().positions ==
                             std::vector<Vec3>{{0, 0, 0}, {0, 0.75f, 0}, {1, 0, 0}};
  };
  EXPECT_EQ(std::ranges::count_if(saved.nodes(), is_edited), 1);
}

TEST_F(InspectorTest, AMaterialBecomesHair) {
  open(R"({"shape": {"type": "curves", "points": [[0, -1, 0], [0, 1, 0]], "radii": 0.5}, "material": "it"})");
  expect_visible([&] { choose("Type", "Hair"); });
  expect_visible([&] { click_control("Eumelanin"); });
  expect_visible([&] { type("Eumelanin", "0.3"); });
  expect_visible([&] { type("Radial roughness", "0.6"); });
  expect_visible([&] { type("Tilt", "5"); });
  EXPECT_EQ(saved_material().bsdf_params,
            BsdfParams(Hair{.color = {Rgb(0.8f)}, .eumelanin = 0.3f, .radial_roughness = 0.6f, .tilt = 5}));
}

TEST_F(InspectorTest, SubsurfaceScatteringAndDiffuseTransmission) {
  open(plain_ball);
  choose("Type", "Principled");
  click("Subsurface");
  expect_visible([&] { type("Subsurface", "1", 1); });
  expect_visible([&] { type("Free path (m)", "0.2"); });
  click("Translucency");
  expect_visible([&] { type("Translucency", "0.5", 1); });
  expect_visible([&] { type("Back color", "0.25"); });
  EXPECT_EQ(saved_material().bsdf_params, BsdfParams(Principled{.diffuse_transmission = {0.5f},
                                                                .diffuse_transmission_color = {Rgb(0.25f, 1, 1)},
                                                                .subsurface = {1},
                                                                .subsurface_radius = {0.2f, 0.01f, 0.01f}}));
}

TEST_F(InspectorTest, GlassDisperses) {
  open(plain_ball);
  choose("Type", "Dielectric");
  expect_visible([&] { type("Dispersion", "4"); });
  EXPECT_EQ(std::get<Dielectric>(saved_material().bsdf_params).dispersion, 4);
}

TEST_F(InspectorTest, AMaterialBecomesMitsubasPrincipledAndThinOne) {
  open(plain_ball);
  expect_visible([&] { choose("Type", "Disney (Mitsuba)"); });
  expect_visible([&] { type("Flatness", "0.5"); });
  click("Clear coat");
  expect_visible([&] { type("Clear coat", "1", 1); });
  click("Translucency");
  type("Translucency", "0.5", 1);
  EXPECT_EQ(places_of("This type is translucent only where Thin is ticked.").size(), 1);
  expect_visible([&] { click_control("Thin"); });
  EXPECT_EQ(
      saved_material().bsdf_params,
      BsdfParams(Disney{
          .color = {Rgb(0.8f)}, .thin = true, .flatness = {0.5f}, .clearcoat = {1}, .diffuse_transmission = {0.5f}}));
}

TEST_F(InspectorTest, ABoxIsSubdividedAndDisplaced) {
  open(plain_box);
  expect_visible([&] { click_control("Subdivision", 1); });
  expect_visible([&] { drag(control_of("Subdivision", 1), 30); });
  expect_visible([&] { click_control("Crease angle"); });
  click("Displacement");
  click_side_button("Displacement", 1);
  expect_visible([&] { choose("Add", "Voronoi"); });
  expect_visible([&] { type("Midlevel", "0.5"); });

  EXPECT_EQ(saved_node().subdivision, (Subdivision{3, 45}));
  const Material material = saved_material();
  EXPECT_EQ(material.displacement,
            Textured<float>(0.1f, Texture{.voronoi = Voronoi{}, .coordinates = Coordinates::object}));
  EXPECT_EQ(material.displacement_midlevel, 0.5f);
}

TEST_F(InspectorTest, CreasesAreSoftenedAndRemoved) {
  open(R"({"subdivision": 3, "shape": {"type": "mesh", "positions": [[0, 1, 0], [-1, -1, 1], [1, -1, 1], [0, -1, -1]],
    "indices": [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]], "creases": [[0, 1, 10], [1, 2, 10], [2, 0, 10]]}})");
  type("Crease to edit", "1");
  expect_visible([&] { type("Sharpness", "1.5"); });
  expect_visible([&] { click("Give to all"); });
  expect_visible([&] { click("Remove"); });

  const SharedMesh mesh = std::get<SharedMesh>(saved_node().shape.value());
  EXPECT_THAT(mesh->data().creases, ElementsAre(testing::FieldsAre(0, 1, 1.5f), testing::FieldsAre(2, 0, 1.5f)));
}

TEST_F(InspectorTest, AMeshThatMayDeformIsNotCreased) {
  copy(test::source_folder() / "tests/scenes/animation/flag.gltf", folder.path());
  open(R"({"file": "flag.gltf"})");
  const auto select_mesh = [&] {
    const Scene& scene = workspace().document.scene();
    const auto descend = [&](const auto& self, NodePath path) -> void {
      if (scene.node(path.back()).shape) return workspace().document.select(path);
      const std::vector<NodeId> below = nodes_below(scene.node(path.back()));
      path.emplace_back();
      for (const NodeId id : below) {
        path.back() = id;
        self(self, path);
      }
    };
    descend(descend, top(0));
    draw();
  };
  select_mesh();
  EXPECT_TRUE(places_of("Pick in the picture").empty());
  click("Load the animation");
  await_notice("Animation is loaded");
  select_mesh();
  EXPECT_TRUE(workspace().document.scene().node(workspace().document.selection().back()).deformation);
  EXPECT_TRUE(places_of("Pick in the picture").empty());
}

TEST_F(InspectorTest, NoiseGoesThroughARamp) {
  open(plain_box);
  click_side_button("Color");
  expect_visible([&] { choose("Add", "Noise"); });
  expect_visible([&] { type("Octaves", "5"); });
  expect_visible([&] { choose("Add", "Ramp"); });
  click("Add a stop");
  expect_visible([&] { type("Stop 2", "0.25"); });
  click("Coordinates and options");
  expect_visible([&] { choose("Coordinates", "Normal"); });
  click_control("Mapping");
  expect_visible([&] { type("Position (m)", "0.3", 1); });
  expect_visible([&] { click_side_button("Stop 3"); });

  const Texture expected{.noise = Noise{.octaves = 5},
                         .coordinates = Coordinates::normal,
                         .mapping = Mapping{.translate = {0.3f, 0, 0}},
                         .ramp = Ramp{.stops = {{0, Rgb(0)}, {0.25f, Rgb(0.5f)}}}};
  EXPECT_EQ(saved_material().bsdf_params, BsdfParams(Diffuse{{Rgb(1), expected}}));
}

TEST_F(InspectorTest, AGraphIsBuiltOfAMixMathsAGradientAndAnAttribute) {
  open(R"({"shape": {"type": "mesh", "positions": [[-1, -1, 0], [1, -1, 0], [0, 1, 0]], "indices": [[0, 1, 2]],
                     "attributes": {"heat": [0, 0.5, 1]}}, "material": "it"})");
  click_side_button("Color");
  expect_visible([&] { choose("Add", "Mix"); });
  click_side_button("Amount");
  choose("Add", "Math");
  expect_visible([&] { choose("Operation", "Subtract"); });
  click_side_button("B");
  choose("Add", "Attribute");
  expect_visible([&] { type("Attribute", "heat"); });
  click_side_button("First");
  expect_visible([&] { choose("Add", "Gradient"); });
  expect_visible([&] { choose("Gradient", "Spherical"); });

  const TextureMath math{MathOperation::subtract, Rgb(1), {Rgb(1), Texture{.attribute = "heat"}}};
  const TextureMix mix{.first = {Rgb(1), Texture{.gradient = Gradient::spherical}},
                       .amount = {0.5f, Texture{.math = math}}};
  EXPECT_EQ(saved_material().bsdf_params, BsdfParams(Diffuse{{Rgb(1), Texture{.mix = mix}}}));
}

TEST_F(InspectorTest, APatternGetsAnImageToo) {
  open(plain_ball, R"({"color": {"noise": {}}})");
  EXPECT_TRUE(places_of("Image").empty());
  choose("Add", "Image");
  workspace().prompts.answer_with_file(at("letter.png"));
  expect_visible([&] { await_edit(); });
  EXPECT_EQ(std::get<Diffuse>(saved_material().bsdf_params).color.texture->image->name(), "letter.png");
}

TEST_F(InspectorTest, TheLabelsOfADeepGraphStayReadable) {
  std::string graph = R"({"noise": {}})";
  for (int depth = 0; depth < 12; ++depth) graph = fmt::format(R"({{"math": {{"a": {}}}}})", graph);
  open(plain_ball, fmt::format(R"({{"color": {}}})", graph));
  expect_visible([&] { type("Octaves", "1"); });
}

TEST_F(InspectorTest, APointLightBecomesAProjector) {
  open(
      R"({"light": {"type": "point", "intensity": 20}, "translate": [0, 2, 0]}, {"shape": {"type": "quad", "size": 9}})");
  choose("Type", "Spot");
  expect_visible([&] { open_file("Image", "letter.png"); });
  expect_visible([&] { click_control("Projector"); });
  const SpotLight spot = std::get<SpotLight>(saved_node().light.value());
  EXPECT_EQ(spot.image->name(), "letter.png");
  EXPECT_TRUE(spot.projector);

  click_side_button("Image");
  click("More");
  click_control("IES profile");
  EXPECT_THAT(workspace().prompts.file_question.value().extensions, ElementsAre(".ies"));
}

TEST_F(InspectorTest, TheRenderDialogOffersTheFramesOfAModelInItsRestPose) {
  // The seat rises by a metre in an eighth of a second.
  std::string gltf = test::sofa_gltf;
  const auto append_to = [&](const std::string& list, const std::string& items) {
    gltf.insert(gltf.find("}]", gltf.find('"' + list + "\": [")) + 1, ", " + items);
  };
  append_to("accessors",
            R"({"bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [0.125]},
                            {"bufferView": 2, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"})");
  append_to("bufferViews", R"({"buffer": 1, "byteLength": 32})");
  append_to("buffers", R"({"byteLength": 32, "uri": "keys.bin"})");
  gltf.insert(1, R"("animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                                    "samplers": [{"input": 2, "output": 3}]}],)");
  constexpr std::array<float, 8> keys{0, 0.125f, 0, 0, 0, 0, 1, 0};
  folder.write("keys.bin", std::string(reinterpret_cast<const char*>(keys.data()), sizeof keys));
  folder.write("sofa.gltf", gltf);
  open(R"({"file": "sofa.gltf"})");
  ASSERT_TRUE(has_resting_animation(workspace().document.scene()));

  ui().shows_render_dialog = true;
  draw();
  click("All frames");
  const auto arguments = [&] { return workspace().render_plan().arguments(workspace().document.scene(), Device::cpu); };
  EXPECT_THAT(arguments(), testing::Contains("--frames")) << "even before the animation has been loaded";
  await_notice("Animation is loaded");
  draw();
  EXPECT_EQ(places_of("Frames (4)").size(), 1);
  EXPECT_FALSE(workspace().document.is_modified());
  workspace().start_final_render();
  await_notice("Rendered 4 images");
}

}  // namespace
}  // namespace twinray::viewer
