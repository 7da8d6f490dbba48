#include <fmt/format.h>

#include "render/kernel/casting.h"
#include "render/kernel/lights/glass_portals.h"
#include "render/kernel/lights/light_sampler.h"
#include "render/kernel/sampling_checks.h"

namespace twinray::kernel {
namespace {

/// The light that comes to the origin, found by casting rays and by sampling. No light may hide another.
test::SampledFunction light_at_origin(const test::RayCaster& target, LightSampleHint light_hint) {
  constexpr KernelFeatures features = KernelFeatures::surfaces_and_media;
  const SceneView& scene = target.view();
  const Vec3 normal = light_hint.normal();
  light_hint = with_light_shares<features>(scene, light_hint, Vec3(0));
  const auto evaluate = [&, normal, light_hint](Vec3 direction) -> BsdfEval {
    const Ray ray{Vec3(0), direction};
    const Hit hit = target.hit(ray);
    if (!hit) {
      const Rgb radiance = radiance_of_miss<features>(scene, direction, false, infinity, light_hint);
      if (is_zero(radiance)) return {};
      // The pdf shows only in the weight, which is 1 / (1 + (pdf / scatter_pdf)^2).
      const float weight =
          mean(radiance_of_miss<features>(scene, direction, false, 1e-3f, light_hint)) / mean(radiance);
      const float pdf = 1e-3f * safe_sqrt(1 / weight - 1);

      // The dim parts of a map are left to BSDF sampling.
      return {dot(direction, normal) >= 0 && pdf > 0 ? radiance : Rgb(0), pdf};
    }
    const Surface surface = surface_at(scene, ray, hit);
    const Material& material = scene.materials[scene.objects[surface.point.object].material];
    if (dot(surface.normal, direction) > 0 && !material.is(Material::emitting_both_sides)) return {};
    const float pdf = pdf_of_emitter<features>(scene, ray, light_hint, surface);
    return {
        dot(direction, normal) >= 0 ? radiance_from(scene, surface.point, -dot(surface.normal, direction), 0) : Rgb(0),
        pdf};
  };
  const auto sample = [&, normal, light_hint](Draw draw) -> BsdfSample {
    const LightSample light = sample_lights<features>(scene, Vec3(0), light_hint, draw, 0);
    return {light.direction, dot(light.direction, normal) >= 0 ? light.weight : Rgb(0), light.pdf};
  };
  return {evaluate, sample};
}

Scene scene_with(std::string_view nodes, std::string_view more = "") {
  const std::string text = fmt::format(R"({{"materials": {{
      "even": {{"emission": [1, 2, 3]}},
      "both": {{"emission": 4, "emits_both_sides": true}},
      "sign": {{"emission": {{"image": "images/letter.png"}}, "opacity": {{"image": "images/dome.png"}}}}}},
    "nodes": [{}] {}}})",
                                       nodes, more);
  return test::scene_from(text);
}

/// Panels on a ring around the origin, of many sizes, facing it or not.
std::string ring_of_lamps() {
  std::string nodes;
  for (int index = 0; index < 12; ++index) {
    nodes += fmt::format(R"({}{{"rotate": [{}, 0, 0], "children": [{{"shape": {{"type": "{}"}}, "material": "{}",
        "translate": [0, -{}, 0], "scale": [2, 1, 0.{}], "rotate": [0, 0, {}]}}]}})",
                         index == 0 ? "" : ",", 30 * index + 7, index % 3 == 0 ? "disk" : "quad",
                         index % 2 == 0 ? "even" : "both", 3 + index % 4, 3 + index % 5, index % 5 == 0 ? 180 : 20);
  }
  return nodes;
}

TEST(Lights, AreSampledAsTheyAreSeen) {
  const auto shape = [](std::string_view type, std::string_view material, std::string_view scale) {
    return scene_with(fmt::format(R"({{"shape": {{"type": "{}"}}, "material": "{}", "translate": [0.4, -1.5, 0.7],
        "rotate": [20, 30, 10], "scale": {}}})",
                                  type, material, scale));
  };
  const std::vector scenes{
      shape("quad", "even", "3"),
      shape("quad", "even", "[-3, 1, 2]"),
      shape("quad", "both", "[3, -1, 2]"),
      shape("quad", "sign", "3"),
      shape("box", "even", "1.5"),
      shape("disk", "even", "[2, 1, -1]"),
      shape("disk", "both", "[2, -1, 1]"),
      shape("disk", "sign", "2"),
      shape("cylinder", "even", "0.8"),
      shape("cylinder", "sign", "[0.3, -1.1, 0.6]"),
      shape("sphere", "even", "1.2"),
      shape("sphere", "sign", "[2, 0.5, -1]"),
      scene_with(R"({"light": {"type": "sun", "angle": 70, "direction": [1, 2, 3]}})"),
      scene_with("", R"(, "environment": {"image": "images/dusk.pfm", "rotation": 70, "orientation": [30, 0, 10]})"),
      scene_with("", R"(, "environment": {"image": "images/letter.png", "color": 0.1})"),
      scene_with("", R"(, "environment": {"sky": {"sun": false, "sun_elevation": 10}})"),
      scene_with(ring_of_lamps()),
      scene_with(ring_of_lamps(), R"(, "render": {"light_choice": "power"})")};
  for (size_t index = 0; index < scenes.size(); ++index) {
    SCOPED_TRACE(fmt::format("scene {}", index));
    const test::RayCaster target(scenes[index]);
    const test::SamplingCheck survey(light_at_origin(target, {}));
    survey.expect_consistency();
    EXPECT_GT(survey.albedo().x, 0.01);
  }
}

TEST(Lights, TreeLeavesOutOnlyWhatASurfaceCannotSee) {
  const test::RayCaster target(scene_with(ring_of_lamps()));
  ASSERT_FALSE(target.view().light_nodes.empty());
  test::SamplingCheck(light_at_origin(target, LightSampleHint(normalize({0.3f, 1, 0.5f})))).expect_consistency();
}

TEST(Lights, SunsAndMapsAreSampledAsASurfaceSeesThem) {
  const std::vector scenes{
      scene_with("", R"(, "environment": {"image": "images/dusk.pfm", "rotation": 70, "orientation": [30, 0, 10]})"),
      scene_with(R"({"light": {"type": "sun", "angle": 50, "direction": [1, -2, 0]}},
                    {"light": {"type": "sun", "angle": 40, "direction": [-3, -1, 1], "irradiance": 5}},
                    {"shape": {"type": "quad"}, "material": "both", "translate": [0, 0, -1], "rotate": [90, 0, 0]})")};
  for (const Scene& scene : scenes) {
    const test::RayCaster target(scene);
    for (const Vec3 normal : {Vec3(0, 1, 0), normalize({1, 0.2f, -0.5f}), normalize({-0.3f, -1, -0.6f})})
      test::SamplingCheck(light_at_origin(target, LightSampleHint(normal))).expect_consistency();
  }
}

TEST(Lights, GroupsAreChosenByWhatTheyGiveAtThePoint) {
  const test::RayCaster target(scene_with(R"({"light": {"type": "sun", "direction": [0, -1, 0]}},
                                             {"light": {"type": "point"}})"));
  const auto share_of_sun = [&](Vec3 position, Vec3 normal) {
    return with_light_shares<KernelFeatures::surfaces_and_media>(target.view(), LightSampleHint(normal), position)
        .shares.probability(LightClass::suns);
  };
  EXPECT_GT(share_of_sun({0, -100, 0}, {0, 1, 0}), 0.85);
  EXPECT_LT(share_of_sun({0, -0.01f, 0}, {0, 1, 0}), 0.15);
  EXPECT_EQ(share_of_sun({0, 1, 0}, {0, -1, 0}), 0) << "the sun is behind the surface";
}

TEST(Lights, TreeFavoursTheLightInAHighlightAndLeavesNoneOut) {
  const test::RayCaster ring(scene_with(ring_of_lamps()));
  test::SamplingCheck(
      light_at_origin(ring, LightSampleHint::with_highlight({0, 1, 0}, normalize({0.3f, 1, 0.5f}), 0.05f)))
      .expect_consistency();

  const test::RayCaster pair(scene_with(R"({"light": {"type": "point"}, "translate": [1, 0, 0]},
                                        {"light": {"type": "point"}, "translate": [0, 1, 0]})"));
  const auto chance_of_first = [&](LightSampleHint light_hint) {
    return probability_of_leaf(pair.view().light_nodes, light_hint.receiver_at(Vec3(0)), pair.view().lights[0].leaf);
  };
  EXPECT_NEAR(chance_of_first({}), 0.5, 1e-3);
  EXPECT_NEAR(chance_of_first(LightSampleHint::with_highlight(normalize({1, 1, 0}), {1, 0, 0}, 0.05f)), 0.9, 1e-3);
  EXPECT_NEAR(chance_of_first(LightSampleHint::with_highlight(normalize({1, -1, 0}), {0, -1, 0}, 0.05f)), 1, 1e-6)
      << "the second is below the horizon";
}

TEST(GlassPortals, TheirLobesAreSampledAsTheirPdfsSay) {
  for (const BlurLobe lobe : {BlurLobe{0.01f, 0.02f}, {0.002f, 0.25f}, {0.25f, 0.5f}}) {
    const auto pdf = [&](Vec3 direction) { return lobe.pdf(length_squared(direction - Vec3(0, 0, 1))); };
    const test::SamplingCheck check({[&](Vec3 direction) { return BsdfEval{Rgb(pdf(direction)), pdf(direction)}; },
                                     [&](Draw draw) {
                                       const Vec3 direction = lobe.sample(draw.point);
                                       return BsdfSample{direction, Rgb(1), pdf(direction)};
                                     }});
    check.expect_consistency();
  }
}

}  // namespace
}  // namespace twinray::kernel
