#pragma once

#include "scene/query/placement.h"

namespace twinray {

/// Returns the transform to the world of the first node that has a name, if the root leads to one.
std::optional<Affine> find_world_transform(const Scene& scene, std::string_view name);

/// Places what lies at or below the nodes that have a name. The index must be the scene's.
PartialPlacements place_named(const Scene& scene, const GraphIndex& index, std::string_view name);

/// Returns the camera with the middle of its `focus_node`, or that node's origin if it has no shapes, as its
/// `focus_point`. Throws InputError if there is no such node.
Camera focused(Camera camera, const Scene& scene, const GraphIndex& index);

}  // namespace twinray
