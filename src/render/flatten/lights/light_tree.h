#pragma once

#include <span>
#include <vector>

#include "render/kernel/lights/light_tree.h"

namespace twinray {

/// The light BVH, with which next-event estimation (NEE) chooses among many lights.
struct LightTree {
  std::vector<kernel::LightNode> nodes;
  std::vector<uint32_t> order;  ///< For each leaf, the index of its light.
};

/// Builds the light BVH from a cluster for each light. The sum of the intensities must fit in a float. The BVH affects
/// the image's noise, so it does not depend on the number of threads.
LightTree build_light_tree(std::span<const kernel::LightCluster> lights);

}  // namespace twinray
