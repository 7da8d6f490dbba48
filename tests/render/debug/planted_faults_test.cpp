#include <gmock/gmock.h>

#include "render/cpu/cpu_backend.h"
#include "render/debug/arithmetic.h"
#include "render/debug/checked_tracer.h"
#include "render/debug/divergence.h"
#include "render/debug/path_trace.h"
#include "render/tampering.h"

namespace twinray::test {
namespace {

using testing::Contains;
using testing::StartsWith;

/// The right half of the 8x4 image is a mirror, which shows a lit diffuse sphere. The left half is sky.
FlatScene ball_in_mirror() {
  return flattened(scene_from(R"({
    "camera": {"position": [0, 1, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 10},
    "render": {"width": 8, "height": 4, "max_bounces": 2},
    "materials": {"mirror": {"type": "conductor"}, "matte": {"type": "diffuse"}},
    "nodes": [{"shape": {"type": "quad"}, "material": "mirror", "translate": [0.5, 0, 0]},
              {"shape": {"type": "sphere", "radius": 3}, "material": "matte", "translate": [0, 6, 0]},
              {"light": {"type": "point"}, "translate": [0, 2, 0]}]})"));
}

constexpr WorkTile one_pixel{.first_pixel = 2 * 8 + 5, .pixel_count = 1, .first_sample = 3, .sample_count = 2};

TEST(PlantedFaults, OneCorruptedValueIsTracedToItsBounceAndChannel) {
  const FlatScene intact = ball_in_mirror();
  FlatScene corrupted = intact;
  const std::vector records = record_on_cpu(intact.view(), one_pixel);
  EXPECT_FALSE(find_divergence(records, record_on_cpu(corrupted.view(), one_pixel)));

  tamper(corrupted.arrays.materials, corrupted.arrays.objects[1].material,
         [](kernel::Material& matte) { matte.parameters.get<kernel::Diffuse>().color.value.z *= 1.001f; });
  const Divergence divergence = find_divergence(records, record_on_cpu(corrupted.view(), one_pixel)).value();
  EXPECT_EQ(std::tie(divergence.sample, divergence.bounce, divergence.stage, divergence.value),
            std::tuple(3, 1, "shading", "light.radiance.b"));
  EXPECT_NEAR(std::stod(divergence.second) / std::stod(divergence.first), 1.001, 1e-6);
}

TEST(PlantedFaults, AMovedShapeIsTracedToTheIntersection) {
  const FlatScene intact = ball_in_mirror();
  FlatScene corrupted = intact;
  tamper(corrupted.arrays.instances, 0, [](kernel::Instance& ball) { ball.origin.y += 0.001f; });
  const Divergence divergence =
      find_divergence(record_on_cpu(intact.view(), one_pixel), record_on_cpu(corrupted.view(), one_pixel)).value();
  EXPECT_EQ(std::tie(divergence.bounce, divergence.stage, divergence.value),
            std::tuple(1, "finding closest hits", "hit.distance"));
}

TEST(PlantedFaults, AnIndexOutOfRangeIsNamedAndReplayed) {
  FlatScene flat = ball_in_mirror();
  tamper(flat.arrays.materials, flat.arrays.objects[1].material,
         [](kernel::Material& matte) { matte.parameters.get<kernel::Diffuse>().color.texture = 7; });
  const std::unique_ptr<Backend> checked = make_cpu_backend(true);
  checked->upload(flat);
  EXPECT_EQ(checked->trace({0, 4, 0, 2}).rays, 8) << "rays that only see the sky meet no bad index";

  constexpr const char* message =
      "index 7 is out of range for textures, of size 0, while shading at bounce 1 of sample 3 of pixel 5,2";
  for (int attempt = 0; attempt < 2000; ++attempt) {  // Whichever thread meets a fault first.
    ASSERT_THAT([&] { checked->trace(one_pixel); }, testing::ThrowsMessage<SampleError>(message));
  }
  const PathTrace replay = describe_path(record_on_cpu(flat.view(), one_pixel).front(), flat.view());
  EXPECT_EQ(replay.bounces.size(), 1);
  EXPECT_STREQ(replay.fault.value().what(), message);
}

TEST(PlantedFaults, ADeviceThatFlushesDenormalsFailsItsProbes) {
  EXPECT_THAT(find_arithmetic_faults(operate_on_cpu), testing::IsEmpty());
  const auto flushing = [](std::span<const Vec2> arguments) {
    std::vector<double> results = operate_on_cpu(arguments);
    for (double& result : results) result = abs(result) < 0x1p-126 ? result * 0 : result;
    return results;
  };
  EXPECT_THAT(find_arithmetic_faults(flushing),
              AllOf(Contains(StartsWith("product of 0x1p-126")), Contains(StartsWith("exp of"))));
}

}  // namespace
}  // namespace twinray::test
