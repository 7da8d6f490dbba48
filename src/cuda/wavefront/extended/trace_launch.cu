#include "cuda/wavefront/extended/trace_launch.h"
#include "cuda/wavefront/simple_trace.cuh"

namespace twinray::cuda {
namespace {

/// The hit filter for opaque shapes of every kind.
struct OpaqueShapes {
  static constexpr KernelFeatures features = KernelFeatures::all;
  uint32_t key;
  kernel::StaticTime time;

  __device__ bool operator()(const kernel::SceneView& /*scene*/, const kernel::Hit& /*hit*/,
                             kernel::Contact /*contact*/) const {
    return true;
  }
};

}  // namespace

std::optional<Launch> extended_trace_launch(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  const auto uses = [&](KernelFeatures feature) { return has(batch.scene.features, feature); };
  const bool is_opaque = !uses(KernelFeatures::alpha_test) && !uses(KernelFeatures::compositing);
  if (uses(KernelFeatures::curves) && is_opaque) return trace_launch_with<OpaqueShapes>(stage, batch, multiprocessors);
  // Only curves are traversed differently, and only graphs change the alpha test.
  if (!uses(KernelFeatures::curves) && (is_opaque || !uses(KernelFeatures::texture_graphs))) return std::nullopt;
  return simple_trace_launch<kernel::StaticTime>(stage, batch);
}

}  // namespace twinray::cuda
