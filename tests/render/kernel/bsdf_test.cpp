#include "render/kernel/bsdf/shading_context.h"
#include "render/kernel/casting.h"
#include "render/kernel/media/phase_function.h"
#include "render/kernel/sampling_checks.h"
#include "scene/checks.h"

namespace twinray::kernel {
namespace {

using test::SampledFunction;
using test::SamplingCheck;

/// A material on a surface whose shading frame is the world's axes.
class MaterialProbe {
 public:
  explicit MaterialProbe(std::string_view members)
      : caster_(test::scene_from(fmt::format(R"({{"materials": {{"it": {{{}}}}}, "nodes": [{{"material": "it", "shape":
          {{"type": "mesh", "positions": [[-1, -1, 0], [3, -1, 0], [-1, 3, 0]], "indices": [[0, 1, 2]]}}}}]}})",
                                             members))) {}

  /// The BSDF for one view direction. From behind, the frame is turned half way round its X axis.
  SampledFunction seen_from(Vec3 to_viewer, bool is_in_front = true) const {
    const SceneView& scene = caster_.view();
    const Ray ray{{0, 0, 1}, {0, 0, -1}};
    const Surface surface = surface_at(scene, ray, caster_.hit(ray));
    const Material& material = scene.materials[1];
    ShadingContext<KernelFeatures::all> context(scene, surface, {&material},
                                                is_in_front ? ray.direction : -ray.direction, 1);
    context.to_viewer = to_viewer;
    SampledFunction function =
        material.with_bsdf(context, [](const auto& bsdf) { return test::sampled_function_of(bsdf); });
    function.is_random_walk = material.holds<Layered>();
    return function;
  }

 private:
  test::RayCaster caster_;
};

Vec3 direction_at(float cosine, float turns = 0.1f) { return {on_circle(sqrt(1 - square(cosine)), turns), cosine}; }

enum class Energy : uint8_t { conserved, nearly_conserved, lossy };

struct Case {
  std::string members;
  Energy energy;
};

std::vector<Case> all_cases() {
  std::vector<Case> cases{
      {R"("type": "diffuse", "color": 1)", Energy::conserved},
      {R"("type": "conductor")", Energy::conserved},
      {R"("type": "conductor", "metal": "copper", "roughness": 0.5)", Energy::lossy},
      {R"("type": "conductor", "coat_ior": 1.5)", Energy::conserved},
      {R"("type": "conductor", "coat_ior": 1.5, "metal": "gold", "roughness": 0.4, "anisotropy": 0.3)", Energy::lossy},
      {R"("type": "conductor", "coat_ior": 1.3, "coat_roughness": 0.5, "roughness": 0.5, "coat_depth": 0.1)",
       Energy::lossy},
      {R"("type": "conductor", "coat_ior": 1.8, "coat_roughness": 0.6, "color": 0.8, "base_bounces": 2)",
       Energy::lossy},
      {R"("type": "conductor", "coat_ior": 1.5, "coat_depth": 0.3, "coat_albedo": 1, "coat_phase": 0.4)",
       Energy::conserved},
      {R"("type": "conductor", "coat_ior": 1.5, "coat_roughness": 0.4, "coat_anisotropy": -0.5, "coat_depth": 0.5,
          "coat_albedo": 0.7)",
       Energy::lossy},
      {R"("type": "conductor", "coat_ior": 1.5, "coat_depth": 0.5, "coat_albedo": 1, "base_bounces": 1)",
       Energy::lossy},
      {R"("type": "plastic", "color": 1, "random_walk": true)", Energy::conserved},
      {R"("type": "plastic", "color": 1, "coat_depth": 1, "coat_albedo": 1, "coat_phase": -0.3)", Energy::conserved},
      {R"("type": "plastic", "roughness": 0.6, "anisotropy": 0.4, "coat_depth": 0.2, "coat_albedo": 0.5, "base_bounces": 2)",
       Energy::lossy},
      {R"("type": "dielectric")", Energy::conserved},
      {R"("type": "dielectric", "ior": 1, "roughness": 0.5)", Energy::conserved},
      {R"("type": "dielectric", "thin": true)", Energy::conserved},
      {R"("type": "dielectric", "roughness": 0.4, "anisotropy": 0.5)", Energy::nearly_conserved},
      {R"("type": "plastic", "color": 1)", Energy::conserved},
      {R"("type": "plastic", "color": [1, 0.5, 0.1], "nonlinear": true, "roughness": 0.4)", Energy::lossy},
      {R"("type": "principled", "color": 1, "roughness": 0, "transmission": 0.5, "clearcoat": 1)", Energy::conserved},
      {R"("type": "principled", "color": 1, "diffuse_transmission": 0.6)", Energy::conserved},
      {R"("type": "hair", "absorption": 0, "roughness": 0.5, "radial_roughness": 0.5)", Energy::conserved},
      {R"("type": "hair", "eumelanin": 0.5, "roughness": 0.3, "radial_roughness": 0.8, "tilt": 5)", Energy::lossy},
      {R"("type": "disney", "color": 0.6, "metallic": 0.3, "anisotropy": 0.5, "sheen": 0.4, "clearcoat": 0.8)",
       Energy::lossy},
      {R"("type": "disney", "color": 0.6, "transmission": 0.7, "roughness": 0.6, "specular_tint": 0.5)", Energy::lossy},
      {R"("type": "disney", "color": 0.6, "thin": true, "transmission": 0.4, "diffuse_transmission": 0.5, "roughness": 0.7)",
       Energy::lossy},
      {R"("type": "principled", "color": 1, "sheen": 1, "sheen_roughness": 0.3)", Energy::conserved},
      {R"("type": "principled", "color": 1, "ior": 1, "transmission": 1, "specular": 0)", Energy::conserved},
      {R"("type": "principled", "color": 1, "iridescence": 1, "film_ior": 1.8, "metallic": 0.3)", Energy::lossy},
      {R"("type": "principled", "color": 1, "specular_color": [40, 2, 0], "transmission": 0.5)", Energy::lossy},
      {R"("type": "principled", "color": 1, "metallic": 0.3, "transmission": 0.4, "clearcoat": 0.7,
          "clearcoat_roughness": 0.35, "sheen": 0.5, "anisotropy": 0.4, "specular": 0.6)",
       Energy::nearly_conserved}};
  for (const std::string_view kind :
       {R"("conductor")", R"("conductor", "anisotropy": 0.6)", R"("dielectric")", R"("dielectric", "ior": 2.4)",
        R"("dielectric", "thin": true)", R"("plastic", "color": 1)", R"("principled", "color": 1)",
        R"("principled", "color": 1, "transmission": 1)",
        R"("principled", "color": 1, "transmission": 1, "thin": true)"}) {
    for (const std::string_view roughness :
         {R"("roughness": 0.45)", R"("roughness": 1)", R"("roughness": 0.7, "distribution": "beckmann")"}) {
      cases.push_back({fmt::format(R"("type": {}, {})", kind, roughness), Energy::conserved});
    }
    cases.push_back(
        {fmt::format(R"("type": {}, "roughness": 0.8, "multiple_scattering": false)", kind), Energy::lossy});
  }
  return cases;
}

class Bsdf : public testing::TestWithParam<Case> {
 protected:
  testing::ScopedTrace trace{__FILE__, __LINE__, GetParam().members};
  MaterialProbe probe{GetParam().members};
};
INSTANTIATE_TEST_SUITE_P(, Bsdf, testing::ValuesIn(all_cases()));

TEST_P(Bsdf, IsSampledAsItIsEvaluatedAndKeepsItsEnergy) {
  for (const auto& [cosine, is_in_front] : {std::pair{0.95f, true}, std::pair{0.15f, true}, std::pair{0.6f, false}}) {
    SCOPED_TRACE(fmt::format("at a cosine of {}, {}", cosine, is_in_front ? "in front" : "behind"));
    const SamplingCheck check(probe.seen_from(direction_at(cosine), is_in_front));
    check.expect_consistency();
    // Anisotropic glass is compensated as if it were isotropic.
    const double tolerance = GetParam().energy == Energy::nearly_conserved ? 0.05 : 0.01;
    EXPECT_LT(max_component(check.albedo()), 1 + tolerance);
    EXPECT_GT(min_component(check.albedo()), GetParam().energy == Energy::lossy ? 0 : 1 - tolerance);
  }
}

TEST_P(Bsdf, IsFiniteAtTheEndsOfItsDomain) {
  constexpr float last = 1 - unit_roundoff;
  for (const float cosine : {1.0f, last, 0.5f, 1e-3f, 1e-6f}) {
    for (const bool is_in_front : {true, false}) {
      const Vec3 to_viewer = direction_at(cosine);
      const SampledFunction function = probe.seen_from(to_viewer, is_in_front);
      for (uint32_t corner = 0; corner < 8; ++corner) {
        const BsdfSample sample = function.sample({Vec2(corner & 1, corner >> 1 & 1) * last, corner < 4 ? 0 : ~0U});
        EXPECT_TRUE(is_finite(sample.weight) && is_finite(sample.direction) && sample.pdf >= 0)
            << cosine << " " << corner;
      }
      for (const Vec3 to_light : {to_viewer, -to_viewer, reflect(to_viewer), Vec3(0, 0, 1), Vec3(0, 0, -1),
                                  Vec3(1, 0, 0), direction_at(1e-7f), -direction_at(1e-7f, 0.4f)}) {
        const auto [value, pdf] = function.evaluate(to_light);
        EXPECT_TRUE(is_finite(value) && min_component(value) >= 0 && is_finite(pdf)) << cosine << " " << to_light;
      }
    }
  }
}

// Multiple-scattering compensation and albedo-based layering depend on the viewer's angle alone, so they are not
// reciprocal and are left out.
TEST(Reciprocity, HoldsForSingleScattering) {
  for (const std::string_view kind :
       {R"("conductor", "metal": "gold", "anisotropy": 0.5)", R"("plastic", "color": [0.8, 0.4, 0])",
        R"("dielectric", "distribution": "beckmann")", R"("dielectric", "anisotropy": 0.5)"}) {
    const MaterialProbe probe(fmt::format(R"("type": {}, "roughness": 0.6, "multiple_scattering": false)", kind));
    test::Random random;
    for (int count = 0; count < 500; ++count) {
      const Vec3 viewer = direction_at(0.01f + 0.99f * random.unit(), 0.013f * static_cast<float>(count));
      const Vec3 light = random.direction();
      const bool goes_through = light.z < 0;
      const auto as_seen_from_light = [&](Vec3 direction) {
        return goes_through ? direction * Vec3(1, -1, -1) : direction;
      };
      const Rgb there = probe.seen_from(viewer).evaluate(light).value / abs(light.z);
      const Rgb back =
          probe.seen_from(as_seen_from_light(light), !goes_through).evaluate(as_seen_from_light(viewer)).value /
          viewer.z;
      if (goes_through && !kind.starts_with(R"("dielectric")")) continue;
      ASSERT_THAT(there * (goes_through ? square(1.5f) : 1), test::is_near(back, 1e-3 * length(back) + 1e-6)) << kind;
    }
  }
}

TEST(PhaseFunction, PassesTheSameChecksAndHasItsMeanCosine) {
  for (const float anisotropy : {0.0f, 1e-5f, 0.3f, -0.7f, 0.9f}) {
    SCOPED_TRACE(anisotropy);
    const SampledFunction function = test::sampled_function_of(HenyeyGreenstein{anisotropy});
    const SamplingCheck check(function);
    check.expect_consistency();
    EXPECT_THAT(check.albedo(), test::is_near(DVec3(1)));
    double mean_cosine = 0;
    for (uint32_t index = 0; index < 4096; ++index)
      mean_cosine += function.sample(Sampler(0, 0, index).draw(0)).direction.z / 4096;
    EXPECT_NEAR(mean_cosine, anisotropy, 1e-3);
  }
}

TEST(SamplingCheck, DetectsASlightlyWrongSampler) {
  const auto gloss = [](float roughness) {
    return test::sampled_function_of(
        Gloss<Schlick>{direction_at(0.7f), Microfacets::of(roughness, 0, Distribution::ggx), {Rgb(1)}});
  };
  EXPECT_GT(SamplingCheck({gloss(0.6f).evaluate, gloss(0.65f).sample}).chi_square_excess(), 4);
}

TEST(Fresnel, OfAMetalAgreesWithItsLimits) {
  EXPECT_NEAR(metal_reflectance(1, 0.2f, 3), (square(0.8) + 9) / (square(1.2) + 9), 1e-6);
  for (const float cosine : {1.0f, 0.6f, 0.1f, 0.0f}) {
    EXPECT_NEAR(metal_reflectance(cosine, 1.5f, 0), Fresnel(cosine, 1.5f).reflectance, 1e-6);
    EXPECT_EQ(metal_reflectance(cosine, 0, 1), 1);
  }
}

TEST(ThinFilm, IsBareAtNoThicknessAndDarkAtAQuarterWave) {
  const Rgb glass(0.04f);
  EXPECT_THAT(thin_film_reflectance(1, 1.3f, 0, glass), test::is_near(glass, 1e-4));
  const float ideal_ior = sqrt(1.5f);
  EXPECT_LT(thin_film_reflectance(1, ideal_ior, 550 / ideal_ior / 4, glass).y, 0.001f);
  EXPECT_NEAR(thin_film_reflectance(1, ideal_ior, 550 / ideal_ior / 2, glass).y, 0.04f, 0.004f);
}

}  // namespace
}  // namespace twinray::kernel
