#pragma once

#include <span>
#include <vector>

#include "render/kernel/lights/light_tree.h"

namespace twinray {

struct LightTree {
  std::vector<kernel::LightNode> nodes;
  std::vector<uint32_t> order;  ///< For each leaf, the index of its light.
};

/// From a cluster for each light; the intensities must add up to no more than a float holds. The tree shapes the
/// image's noise, and does not depend on the number of threads.
LightTree build_light_tree(std::span<const kernel::LightCluster> lights);

}  // namespace twinray
