#pragma once

#include "scene/io/mitsuba/materials.h"

namespace twinray::io::mitsuba {

/// Empty, with a warning, for a kind of shape that we do not have.
std::optional<NodeId> read_shape(const Element& shape, Materials& materials, Importer& importer);

}  // namespace twinray::io::mitsuba
