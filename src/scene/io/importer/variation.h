#pragma once
#include <span>

#include "scene/graph/loaded_file.h"
#include "scene/graph/scene.h"

namespace twinray::io {

/// A node like the original, below which the materials that have those names are replaced. The nodes on the way to one
/// are copied, and all else is shared. Throws InputError if a name is not in use there, unless it `may_be_absent`.
Node varied(Scene& scene, NodeId original, std::span<const Replacement> replacements, bool may_be_absent);

}  // namespace twinray::io
