#pragma once

#include <span>

#include "render/bvh/packed_box.h"

namespace twinray::bvh {

/// Reorders two or more references into two groups, neither empty, and returns the size of the first. The split is
/// the best of a few planes on each axis by the surface area heuristic (Wald, 2007).
size_t split_by_area(std::span<Reference> references);

/// The same, into halves of equal number, which bounds the depth whatever the geometry.
size_t split_in_half(std::span<Reference> references);

}  // namespace twinray::bvh
