#include "render/bvh/build.h"

#include "render/bvh/clustering.h"
#include "render/bvh/host_machine.h"

namespace twinray {

WideBvh build_bvh(std::span<const Bounds> boxes, const SahCosts& costs) {
  bvh::HostMachine machine;
  return build_on(machine, boxes, bvh::extent_of(boxes), costs);
}

}  // namespace twinray
