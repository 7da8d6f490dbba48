#include "render/kernel/integrator/debug_views.h"
#include "scene/checks.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

using test::is_near;
using testing::ElementsAre;

std::vector<Scene> scenes_of_every_kind() {
  std::vector<Scene> scenes{test::scene_at("assets/cornell-box.json"),
                            test::scene_at("tests/scenes/import/cards.gltf")};
  for (const auto& path : test::feature_scene_paths()) scenes.push_back(test::scene_at(path));
  for (Scene& scene : scenes) scene = test::resized(scene, 16, 9, 4);
  return scenes;
}

TWINRAY_ON_EACH_DEVICE(Debugging);

TEST_P(Debugging, CheckedKernelsFindNothingAndGiveTheSameBits) {
  Renderer fast(GetParam());
  Renderer checked(GetParam(), {.checks_indices = true});
  for (const Scene& scene : scenes_of_every_kind()) {
    for (Renderer* renderer : {&fast, &checked}) {
      renderer->update(scene);
      renderer->render();
    }
    EXPECT_EQ(image_hash(checked.image()), image_hash(fast.image()));
    EXPECT_EQ(checked.progress().rays, fast.progress().rays);
  }
}

TEST_P(Debugging, TracesAddUpToTheirPixelsAndAreTheCpus) {
  Renderer renderer(GetParam());
  for (const Scene& scene : scenes_of_every_kind()) {
    renderer.update(scene);
    renderer.render();
    const Image image = renderer.image();
    for (uint32_t x = 0; x < 16; ++x) {
      const uint32_t y = x * 5 % 9;
      kernel::FixedSum green;
      for (const PathTrace& path : renderer.trace_pixel(x, y, 0, 4)) green += kernel::FixedSum::of(path.radiance().y);
      // A background is composited from the means of all samples, and so is in no one path.
      if (!renderer.setup().layers.has_background()) {
        EXPECT_EQ(static_cast<float>(green.value() / 4), image.at(x, y).y);
      }
      const std::optional<Divergence> divergence = renderer.find_divergence(x, y);
      EXPECT_FALSE(divergence) << divergence->value << " at bounce " << divergence->bounce;
    }
    EXPECT_EQ(image_hash(renderer.image()), image_hash(image));
  }
}

TEST_P(Debugging, ATraceTellsWhatEachBounceMet) {
  Renderer renderer(GetParam());
  renderer.update(test::scene_from(R"({
    "camera": {"position": [0.1, 1, 0.2], "look_at": [0.1, 0, 0.2], "up": [0, 0, -1], "fov": 0.001},
    "render": {"width": 1, "height": 1, "max_bounces": 2},
    "materials": {"mirror": {"type": "conductor", "color": 0.5}, "matte": {"type": "diffuse", "color": 1}},
    "nodes": [{"shape": {"type": "quad"}, "material": "mirror"},
              {"shape": {"type": "sphere", "radius": 3}, "material": "matte", "translate": [0.1, 0, 0.2]},
              {"light": {"type": "point", "intensity": 2}, "translate": [0.1, 2, 0.2]}]})"));
  const PathTrace path = renderer.trace_pixel(0, 0, 5, 1).at(0);
  EXPECT_EQ(path.sample, 5);
  ASSERT_EQ(path.bounces.size(), 3);
  const BounceTrace& mirror = path.bounces[0];
  const BounceTrace& dome = path.bounces[1];
  EXPECT_THAT((std::array{mirror.event, dome.event, path.bounces[2].event}),
              ElementsAre("reflected", "reflected", "limit"));
  EXPECT_THAT(DVec3(mirror.end()), is_near({0.1, 0, 0.2}, 1e-4));
  EXPECT_NEAR(mirror.surface.value().uv.y, 0.7, 1e-4);
  EXPECT_TRUE(mirror.surface->part.triangle && !mirror.light);
  EXPECT_EQ(dome.surface.value().part.shape, 1);
  EXPECT_EQ(dome.surface->material, MaterialId{1});
  EXPECT_EQ(dome.pdf, infinity);
  EXPECT_EQ(dome.light.value().kind, "point");
  EXPECT_THAT(DVec3(path.radiance()), is_near(DVec3(0.5 * 2 / pi), 1e-4));
  EXPECT_THROW(renderer.trace_pixel(1, 0, 0, 1), InputError);
}

TEST_P(Debugging, ATraceShowsABlockedLightWithOrWithoutMedia) {
  for (const std::string cloud :
       {"", R"(, {"shape": {"type": "sphere"}, "material": "cloud", "translate": [9, 9, 9]})"}) {
    Renderer renderer(GetParam());
    renderer.update(test::scene_from(R"({
      "camera": {"position": [0.1, 1, 0.2], "look_at": [0.1, 0, 0.2], "up": [0, 0, -1], "fov": 0.001},
      "render": {"width": 1, "height": 1, "max_bounces": 1},
      "materials": {"cloud": {"type": "dielectric", "ior": 1, "medium": {"scattering": 1}}},
      "nodes": [{"shape": {"type": "quad"}}, {"shape": {"type": "quad"}, "translate": [0, 2, 0]},
                {"light": {"type": "point", "intensity": 2}, "translate": [0.1, 3, 0.2]})" +
                                     cloud + "]}"));
    const BounceTrace floor = renderer.trace_pixel(0, 0, 0, 1).at(0).bounces.at(0);
    EXPECT_TRUE(floor.light.value().is_blocked);
    EXPECT_GT(floor.light->radiance.y, 0);
    EXPECT_EQ(floor.radiance, Rgb(0));
  }
}

TEST_P(Debugging, ViewsShowWhatTheCameraMeets) {
  Scene scene = test::scene_from(R"({
    "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "projection": "orthographic", "size": 1},
    "render": {"width": 6, "height": 2, "spp": 64}, "environment": {"color": [1e20, 0, 0]},
    "materials": {"black": {"type": "diffuse", "color": 0}},
    "nodes": [{"shape": {"type": "quad"}, "material": "black", "translate": [-1, 0, 0]},
              {"shape": {"type": "quad"}, "material": "black", "rotate": [0, 0, 180]}]})");
  const auto shown = [&](DebugView view) {
    scene.settings.debug_view = view;
    Image image = render(scene);
    EXPECT_EQ(image_hash(test::render(scene, GetParam(), {.checks_indices = true})), image_hash(image));
    return image;
  };
  const Image normals = shown(DebugView::normals);
  EXPECT_THAT((std::array{normals.at(0, 0), normals.at(2, 0), normals.at(4, 0)}),
              ElementsAre(Rgb(0.5, 1, 0.5), Rgb(0.5, 0, 0.5), Rgb(0)));
  EXPECT_THAT(DVec3(shown(DebugView::uvs).at(1, 0)), is_near({0.75, 0.25, 0}, 0.001));
  const Image ids = shown(DebugView::ids);
  EXPECT_TRUE(ids.at(0, 0) == ids.at(1, 1) && ids.at(0, 0) != ids.at(2, 0));
  const Image cost = shown(DebugView::cost);
  EXPECT_GT(cost.at(0, 0).x, cost.at(5, 0).x);
  const Image solid = shown(DebugView::solid);
  EXPECT_EQ(solid.at(0, 0), Rgb(0.125));
  EXPECT_THAT(DVec3(solid.at(5, 0)), is_near(DVec3(0.05), 1e-6));
  const Image faults = shown(DebugView::nans);
  EXPECT_THAT((std::array{faults.at(0, 0), faults.at(5, 0)}), ElementsAre(Rgb(0), Rgb(0, 0x1p40f, 0x1p40f)));
  EXPECT_EQ(kernel::with_nans_marked({{0, std::nanf(""), 0}}).radiance, Rgb(0x1p40f, 0, 0x1p40f));
}

TEST_P(Debugging, EveryViewIsTheSameForAnyNumberOfThreads) {
  Scene scene = test::resized(test::scene_at("assets/instances.json"), 32, 18, 2);
  for (const DebugView view : {DebugView::normals, DebugView::ids, DebugView::cost}) {
    scene.settings.debug_view = view;
    EXPECT_EQ(image_hash(render(scene)), image_hash(test::render(scene, Device::cpu, {.threads = 1})));
  }
}

}  // namespace
}  // namespace twinray
