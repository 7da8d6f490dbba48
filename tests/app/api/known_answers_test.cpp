#include "base/image/image_file.h"
#include "base/read_file.h"
#include "scene/checks.h"
#include "support/devices.h"
#include "support/json.h"
#include "support/public_scenes.h"
#include "support/scenes.h"

// Images whose values follow from a formula or from another renderer. These, not the pinned hashes, show that the
// renderer is right.

namespace twinray {
namespace {

using test::expect_within;
using test::mean_of;

const std::filesystem::path answers_folder = "tests/scenes/known-answers";

test::Json answers() { return test::Json::parse(read_file(test::source_folder() / answers_folder / "expected.json")); }

void expect_answer(const std::string& name, const Image& image) {
  const test::Json answer = answers()[name];
  SCOPED_TRACE(name + ": " + answer["formula"].string());
  for (size_t index = 0; index < answer["regions"].size(); ++index) {
    const test::Json edges = answer["regions"][index]["left_top_right_bottom"];
    const test::Json mean = answer["regions"][index]["mean"];
    const auto x = [&](size_t edge) { return static_cast<uint32_t>(edges[edge].number() * image.width()); };
    const auto y = [&](size_t edge) { return static_cast<uint32_t>(edges[edge].number() * image.height()); };
    expect_within(mean_of(image, x(0), y(1), x(2), y(3)), {mean[0].number(), mean[1].number(), mean[2].number()},
                  answer["relative_tolerance"].number());
  }
}

TWINRAY_ON_EACH_DEVICE(KnownAnswers);

TEST_P(KnownAnswers, FollowTheirFormulas) {
  const test::Json all = answers();
  EXPECT_GE(all.size(), 12);
  for (const std::string& name : all.keys()) expect_answer(name, render(test::scene_at(answers_folder / name)));
}

TEST_P(KnownAnswers, RouletteAddsNoBias) {
  Scene scene = test::scene_at(answers_folder / "glowing-room.json");
  scene.settings.roulette_after = 0;
  expect_answer("glowing-room.json", render(scene));
}

/// A white floor at the origin, seen through a narrow lens. Its radiance is its irradiance over pi.
Scene floor_under(std::string_view nodes) {
  return test::scene_from(fmt::format(R"({{
    "camera": {{"position": [0, 0.1, 0.1], "look_at": [0, 0, 0], "fov": 0.1}},
    "render": {{"width": 8, "height": 8, "spp": 1024, "max_bounces": 1}},
    "materials": {{"white": {{"type": "diffuse", "color": 1}}, "lamp": {{"type": "diffuse", "color": 0, "emission": 1}}}},
    "nodes": [{{"shape": {{"type": "quad"}}, "material": "white"}}, {}]}})",
                                      nodes));
}

TEST_P(KnownAnswers, LightsOfEveryKindAddUp) {
  const Scene scene = floor_under(R"(
    {"light": {"type": "point", "intensity": 1}, "translate": [0, 1, 0]},
    {"light": {"type": "sun", "irradiance": 2, "direction": [3, -4, 0], "angle": 20}},
    {"light": {"type": "sun", "irradiance": 0.5, "direction": [0, -3, 4]}},
    {"shape": {"type": "sphere", "radius": 2}, "material": "lamp", "translate": [4, 3, 0]})");
  expect_within(mean_of(render(scene)), DVec3((1 + 2 * 0.8 + 0.5 * 0.6) / pi + square(2 / 5.0) * 0.6), 0.005);
}

TEST_P(KnownAnswers, EllipsoidLightsLikeTheDiscThatItFills) {
  // Seen along its axis from a distance d, a spheroid with semi-axes a, c, a fills a cone with tan^2 = a^2/(d^2 - c^2).
  const Scene scene =
      floor_under(R"({"shape": {"type": "sphere"}, "material": "lamp", "translate": [0, 3, 0], "scale": [2, -1, 2]})");
  expect_within(mean_of(render(scene)), DVec3(4.0 / (4 + 9 - 1)), 0.005);
}

TEST_P(KnownAnswers, MirrorAndGlassReflectAsFresnelSays) {
  const auto reflection_in = [](std::string_view material, std::string_view position) {
    return mean_of(render(test::scene_from(fmt::format(R"({{
      "camera": {{"position": {}, "look_at": [0, 0, 0], "up": [1, 0, 0], "fov": 0.1}},
      "render": {{"width": 8, "height": 8, "spp": 4096, "max_bounces": 1}},
      "materials": {{"it": {}, "lamp": {{"type": "diffuse", "color": 0, "emission": 1}}}},
      "nodes": [{{"shape": {{"type": "quad"}}, "material": "it"}},
                {{"shape": {{"type": "quad", "size": 99}}, "material": "lamp", "translate": [0, 9, 0], "rotate": [180, 0, 0]}}]}})",
                                                       position, material))));
  };
  expect_within(reflection_in(R"({"type": "conductor", "color": [0.2, 0.5, 1]})", "[0, 1, 0]"), {0.2, 0.5, 1}, 1e-5);
  expect_within(reflection_in(R"({"type": "dielectric", "ior": 1.5})", "[0, 1, 0]"), DVec3(0.04), 0.005);
  // At Brewster's angle, only the perpendicular half of the light is reflected.
  expect_within(reflection_in(R"({"type": "dielectric", "ior": 1.5})", "[0, 2, 3]"), DVec3(square(1.25 / 3.25) / 2),
                0.005);
}

TEST_P(KnownAnswers, CornellBoxMatchesTungsten) {
  if (!test::PublicScene::is_available("cornell-box")) GTEST_SKIP() << "the public scenes are absent";
  const Image reference = read_image(test::data_folder() / "scenes/references/cornell-box.exr");
  const Image image = render(test::resized(load_scene(test::PublicScene("cornell-box").path()).scene, 128, 128, 64));

  std::vector<double> errors;
  for (uint32_t block = 0; block < 64; ++block) {
    const auto block_mean = [&](const Image& whole) {
      const uint32_t side = whole.width() / 8;
      return mean_of(whole, block % 8 * side, block / 8 * side, (block % 8 + 1) * side, (block / 8 + 1) * side);
    };
    errors.push_back(max_component(abs(Vec3(block_mean(image) / block_mean(reference) - 1.0))));
  }
  std::ranges::sort(errors);
  RecordProperty("median_error", std::to_string(errors[32]));
  EXPECT_LT(errors[32], 0.01);
}

}  // namespace
}  // namespace twinray
