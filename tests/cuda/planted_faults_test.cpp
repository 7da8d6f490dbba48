#include "base/image/compare/comparison.h"
#include "cuda/fused_kernels.h"
#include "cuda/inventory.h"
#include "cuda/rig.h"
#include "render/cpu/cpu_backend.h"
#include "render/debug/arithmetic.h"
#include "support/devices.h"

namespace twinray::cuda {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class PlantedFaults : public test::GpuTest {
 protected:
  /// Finds the first value on which the GPU and the CPU differ, as `render --compare` does.
  static std::optional<Divergence> locate(Rig& rig) {
    const std::unique_ptr<Backend> cpu = make_cpu_backend();
    cpu->upload(rig.flattener.flat());
    cpu->trace({0, Rig::side * Rig::side, 0, Rig::spp});
    const Comparison comparison = compare_images({cpu->film().image(false)}, {rig.render()});
    if (comparison.is_identical()) return std::nullopt;
    const WorkTile pixel{comparison.first_y * Rig::side + comparison.first_x, 1, 0, Rig::spp};
    std::optional<Divergence> divergence =
        find_divergence(cpu->record(pixel), rig.wavefront.record(rig.view, pixel, rig.stream));
    EXPECT_TRUE(divergence) << "the images differ, but the paths do not";
    if (divergence)
      RecordProperty("divergence", divergence->value + ": " + divergence->first + ", " + divergence->second);
    return divergence;
  }
};

TEST_F(PlantedFaults, TheDevicesAgreeWithoutAFault) {
  EXPECT_THAT(find_arithmetic_faults(std::bind_front(operate_on_gpu, 0)), IsEmpty());
  Rig rig;
  EXPECT_FALSE(locate(rig));
}

TEST_F(PlantedFaults, ContractionIsFoundInArithmeticAndInShading) {
  EXPECT_THAT(find_arithmetic_faults(calculate_fused), Contains(HasSubstr("unfused product and sum")));
  Rig rig(fused_kernels);
  EXPECT_EQ(locate(rig).value().stage, "shading");
}

TEST_F(PlantedFaults, OneCorruptedValueIsTracedToItsChannel) {
  Rig rig;
  const kernel::SceneView host = rig.flattener.flat().view();
  const uint32_t index = host.objects[0].material;
  kernel::Material material = host.materials[index];
  material.parameters.get<kernel::Diffuse>().color.value.y *= 1.001f;
  rig.overwrite(rig.view.materials, index, material);
  const Divergence divergence = locate(rig).value();
  EXPECT_EQ(divergence.stage, "shading");
  EXPECT_THAT(divergence.value, testing::AnyOf("light.radiance.g", "throughput.g"));
}

}  // namespace
}  // namespace twinray::cuda
