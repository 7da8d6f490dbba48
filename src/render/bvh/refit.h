#pragma once

#include "render/bvh/build.h"

// Refitting keeps the topology of a BVH, and fits its nodes to new boxes for the same primitives.

namespace twinray {

/// Returns the exact AABB of each node. The nodes themselves hold only quantised boxes.
std::vector<Bounds> bounds_of_nodes(const WideBvh& bvh, std::span<const Bounds> boxes);

/// Refits every node.
void refit(WideBvh& bvh, std::span<const Bounds> boxes);

/// Refits the ancestors of one primitive, when only the box of `bvh.primitives[leaf]` has changed. Keeps `node_bounds`,
/// which came from bounds_of_nodes(), up to date, and returns the indices of the refitted nodes.
std::vector<uint32_t> refit_above(uint32_t leaf, WideBvh& bvh, std::span<const Bounds> boxes,
                                  std::span<Bounds> node_bounds);

}  // namespace twinray
