#include "render/bvh/build.h"

#include "render/bvh/host_executor.h"
#include "render/bvh/ploc.h"

namespace twinray {

WideBvh build_bvh(std::span<const Bounds> boxes, const SahCosts& costs) {
  bvh::HostExecutor executor;
  const bvh::Extent extent = bvh::extent_of(boxes);
  return build_on(executor, {boxes.data(), static_cast<uint32_t>(boxes.size())}, extent, costs)
      .download(executor, extent.bounds);
}

}  // namespace twinray
