#pragma once
#include <span>

#include "scene/graph/loaded_file.h"
#include "scene/graph/scene.h"

namespace twinray::io {

/// Returns a copy of a node, below which the named materials are replaced. The nodes that lead to such a material are
/// copied, and all else is shared. Throws InputError if a name is not in use there, unless it `may_be_absent`.
Node with_replaced_materials(Scene& scene, NodeId original, std::span<const Replacement> replacements,
                             bool may_be_absent);

}  // namespace twinray::io
