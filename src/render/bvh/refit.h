#pragma once

#include "render/bvh/build.h"

// Refitting keeps a tree's shape, and fits its nodes to new boxes for the same primitives.

namespace twinray {

/// The exact box of each node, of which the node itself holds only a coarse form.
std::vector<Bounds> bounds_of_nodes(const WideBvh& tree, std::span<const Bounds> boxes);

void refit(WideBvh& tree, std::span<const Bounds> boxes);

/// For when only the box of `tree.primitives[leaf]` has changed. Keeps `node_bounds` up to date, and returns the nodes
/// that it has fitted.
std::vector<uint32_t> refit_above(uint32_t leaf, WideBvh& tree, std::span<const Bounds> boxes,
                                  std::span<Bounds> node_bounds);

}  // namespace twinray
