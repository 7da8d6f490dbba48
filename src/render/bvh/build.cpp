#include "render/bvh/build.h"

#include "render/bvh/host_executor.h"
#include "render/bvh/ploc.h"

namespace twinray {

WideBvh build_bvh(std::span<const Bounds> boxes, const SahCosts& costs) {
  bvh::HostExecutor executor;
  return build_on(executor, boxes, bvh::extent_of(boxes), costs);
}

}  // namespace twinray
