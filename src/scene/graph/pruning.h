#pragma once

#include <set>

#include "scene/graph/scene.h"

namespace twinray {

/// Returns a copy of the scene without the `removed` nodes, and without everything that is reachable only through them.
/// Unused materials are dropped too, except those named in `kept_materials` whose name no other remaining material has.
/// What remains keeps its order, and gets new ids.
Scene without_nodes(const Scene& scene, std::span<const NodeId> removed, const std::set<std::string>& kept_materials);

/// Returns the scene with its materials numbered in the order of these names, and any others after them. A name that no
/// material has gets a default one.
Scene with_material_order(Scene scene, std::span<const std::string> names);

}  // namespace twinray
