#pragma once

#include <set>

#include "scene/graph/scene.h"

namespace twinray {

/// A scene with these nodes gone, and with them all that only they led to. Of the materials that nothing then uses, it
/// keeps those with these names, unless another has the name. What remains keeps its order, and has new ids.
Scene without(const Scene& scene, std::span<const NodeId> removed, const std::set<std::string>& kept_materials);

}  // namespace twinray
