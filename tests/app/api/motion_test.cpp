#include <fmt/format.h>

#include "support/devices.h"
#include "support/scenes.h"

namespace twinray {
namespace {

using test::expect_within;
using test::mean_of;
using test::scene_from;

TWINRAY_ON_EACH_DEVICE(KnownAnswersOfMotion);

/// Keyframes for the one second of an exposure.
std::string from_to(const std::string& field, const std::string& from, const std::string& to) {
  return fmt::format(R"("keyframes": [{{"time": -0.5, "{0}": {1}}}, {{"time": 0.5, "{0}": {2}}}])", field, from, to);
}

/// Looks down on the square from -4 to 4, with a pixel to each unit.
Scene from_above(const std::string& node, const std::string& camera = "") {
  return scene_from(R"({"camera": {"position": [0, 9, 0], "look_at": [0, 0, 0], "up": [0, 0, -1],
                                   "projection": "orthographic", "size": 8 @},
    "render": {"width": 8, "height": 8, "spp": 4096, "max_bounces": 0, "filter": "box", "fps": 1, "shutter": 1},
    "materials": {"lamp": {"color": 0, "emission": 1}}, "nodes": [{"material": "lamp", @}]})",
                    {camera, node});
}

TEST_P(KnownAnswersOfMotion, AShapeIsAsBrightAsTheTimeThatItCoversAPixel) {
  // A bar 2 wide goes 4 to the right. The same is seen if the camera goes left.
  const std::string bar = R"("shape": {"type": "quad", "size": [2, 20]})";
  for (const Scene& scene :
       {from_above(bar + "," + from_to("translate", "[-2, 0, 0]", "[2, 0, 0]")),
        from_above(bar, R"(, "keyframes": [{"time": -0.5, "position": [2, 9, 0], "look_at": [2, 0, 0]},
                                          {"time": 0.5, "position": [-2, 9, 0], "look_at": [-2, 0, 0]}])")}) {
    const Image image = render(scene);
    const std::array expected{0.0, 0.125, 0.375, 0.5, 0.5, 0.375, 0.125, 0.0};
    for (uint32_t x = 0; x < 8; ++x) EXPECT_NEAR(mean_of(image, x, 0, x + 1, 8).x, expected[x], 0.003) << x;
  }
}

TEST_P(KnownAnswersOfMotion, ABladeThatMakesWholeTurnsSweepsADiscAndKeepsItsSize) {
  for (const char* degrees : {"[0, 360, 0]", "[0, 1440, 0]"}) {
    const Image image =
        render(from_above(R"("shape": {"type": "quad", "size": [7, 1]}, )" + from_to("rotate", "[0, 0, 0]", degrees)));
    expect_within(mean_of(image), DVec3(7.0 / 64), 0.005);
    expect_within(mean_of(image, 4, 1, 5, 2), mean_of(image, 1, 4, 2, 5), 0.08);
  }
}

TEST_P(KnownAnswersOfMotion, AShapeMayCollapseAndTurnInsideOut) {
  // Its area is 4 pi |s|, while s goes evenly from -1 to 3: a mean of 5 pi.
  const Image image =
      render(from_above(R"("shape": {"type": "sphere"}, )" + from_to("scale", "[-1, 1, 4]", "[3, 1, 4]")));
  expect_within(mean_of(image), DVec3(5 * std::numbers::pi / 64), 0.005);
}

TEST_P(KnownAnswersOfMotion, AJumpIsNotBlurred) {
  Scene scene = from_above(R"("shape": {"type": "quad", "size": [2, 20]}, "keyframes": [
      {"time": -1, "translate": [-3, 0, 0], "interpolation": "step"}, {"time": 0, "translate": [3, 0, 0]}])");
  scene.settings.spp = 16;
  EXPECT_EQ(mean_of(render(scene), 6, 0, 8, 8).x, 1);
  scene.set_time(-0.1f);
  EXPECT_EQ(mean_of(render(scene), 0, 0, 2, 8).x, 1);
}

/// The mean of sharp images from all through the exposure.
DVec3 mean_over_time(Scene scene) {
  constexpr int steps = 32;
  scene.settings.shutter = 0;
  scene.settings.spp /= 8;
  DVec3 total(0);
  for (int step = 0; step < steps; ++step) {
    scene.set_time((static_cast<float>(step) + 0.5f) / steps - 0.5f);
    scene.settings.seed = step;
    total += mean_of(test::render(scene, Device::cpu));
  }
  return total / double{steps};
}

TEST_P(KnownAnswersOfMotion, EveryKindOfLightShinesFromWhereItIs) {
  for (const char* light :
       {R"("light": {"intensity": 3})", R"("light": {"type": "spot", "angle": 100})",
        R"("light": {"type": "sun", "angle": 30})", R"("shape": {"type": "sphere", "radius": 0.5})",
        R"("shape": {"type": "box", "size": 0.7})", R"("shape": {"type": "disk"}, "scale": [1, -1, 1])"}) {
    for (
        const char* others :
        {"",
         R"(, {"light": {"intensity": 0.1}, "translate": [1, 3, 0]}, {"light": {"intensity": 0.1}, "translate": [0, 3, 1]})"}) {
      SCOPED_TRACE(std::string(light) + others);
      const Scene scene = scene_from(R"({"camera": {"position": [0, 0.1, 0.1], "look_at": [0, 0, 0], "fov": 0.1},
        "render": {"width": 4, "height": 4, "spp": 4096, "max_bounces": 1, "fps": 1, "shutter": 1},
        "materials": {"white": {"color": 1}, "lamp": {"color": 0, "emission": 4}},
        "nodes": [{"shape": {"type": "quad"}, "material": "white"}, {"children": [{"material": "lamp", @}], "keyframes": [
          {"time": -0.5, "translate": [0, 1.5, 0], "rotate": [0, 0, 0]},
          {"time": 0.5, "translate": [4, 3, 0], "rotate": [0, 0, 70]}]} @]})",
                                     {light, others});
      const DVec3 expected = mean_over_time(scene);
      ASSERT_GT(expected.x, 0.01);
      expect_within(mean_of(render(scene)), expected, 0.015);
    }
  }
}

TEST_P(KnownAnswersOfMotion, ATumblingShapeFarAwayDoesNotShadowItself) {
  for (const char* shape : {"sphere", "box", "disk"}) {
    const Image image = render(scene_from(R"({"camera": {"position": [1000, 0, 5], "look_at": [1000, 0, 0]},
      "render": {"width": 16, "height": 16, "spp": 256, "max_bounces": 1, "fps": 1, "shutter": 1},
      "environment": {"color": 1}, "materials": {"white": {"color": 1}},
      "nodes": [{"shape": {"type": "@"}, "material": "white", "translate": [1000, 0, 0], "scale": [1, 2, 0.3], @}]})",
                                          {shape, from_to("rotate", "[10, 20, 30]", "[100, 250, 70]")}));
    for (const Rgb pixel : image.pixels()) EXPECT_NEAR(pixel.y, 1, 1e-5) << shape;
  }
}

TEST_P(KnownAnswersOfMotion, DepthsAndIdsAreThoseOfTheFramesOwnTime) {
  Renderer renderer(GetParam());
  const Scene scene =
      from_above(R"("shape": {"type": "quad", "size": [2, 20]}, )" + from_to("translate", "[-2, 0, 0]", "[2, 2, 0]"));
  renderer.update(scene);
  const AovImages aovs = renderer.aovs(scene, std::array{Aov::depth, Aov::object_id, Aov::alpha});
  EXPECT_FLOAT_EQ(aovs.at(4).depth, 8);
  EXPECT_EQ(aovs.at(4).object, 1);
  EXPECT_EQ(aovs.at(5).object, 0);
  EXPECT_NEAR(aovs.at(5).alpha, 0.375, 0.1);
}

TWINRAY_ON_EACH_DEVICE(Frames);

TEST_P(Frames, EachHasTheBitsOfOneThatIsRenderedAlone) {
  Scene scene = test::resized(test::scene_at("assets/selftest/motion.json"), 32, 18, 4);
  for (const bool checks_indices : {false, true}) {
    Renderer renderer(GetParam(), {.checks_indices = checks_indices});
    for (const auto& [time, shutter] :
         {std::pair{0.1f, 0.0f}, {0.5f, 4.0f}, {0.6f, 4.0f}, {0.6f, 0.0f}, {9.0f, 1.0f}}) {
      scene.settings.shutter = shutter;
      scene.set_time(time);
      renderer.update(scene);
      renderer.render();
      EXPECT_EQ(count_differing_pixels(renderer.image(), test::render(scene, Device::cpu)), 0) << time << " s";
    }
  }
}

TEST_P(Frames, OnlyWhatMovedIsUploaded) {
  Scene scene = test::resized(test::scene_at("assets/selftest/motion.json"), 8, 8, 1);
  scene.add_node({.shape = test::share(test::globe(200, 200))});
  Renderer renderer(GetParam());
  const uint64_t whole = renderer.update(scene).uploaded_bytes;
  scene.set_time(0.7f);
  EXPECT_LE(renderer.update(scene).uploaded_bytes, whole / 50);
}

}  // namespace
}  // namespace twinray
