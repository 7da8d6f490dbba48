#pragma once

#include "scene/io/formats/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// Reads a <bsdf> that wraps no others. An unsupported type becomes diffuse, with a warning.
BsdfParams read_leaf_bsdf(const Element& bsdf);

}  // namespace twinray::io::mitsuba
