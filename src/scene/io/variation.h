#pragma once

#include "scene/io/importer.h"

namespace twinray::io {

/// A node like the original, below which the materials that have those names are replaced. The nodes on the way to one
/// are copied, and all else is shared. Throws InputError if a name is not in use there.
Node varied(Scene& scene, NodeId original, std::span<const Replacement> replacements);

}  // namespace twinray::io
