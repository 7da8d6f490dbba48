#pragma once

#include "scene/io/formats/mitsuba/element.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::mitsuba {

/// For a <bsdf> that wraps no others. One that we do not have becomes diffuse, with a warning.
BsdfParams read_bsdf_params(const Element& bsdf, Importer& importer);

}  // namespace twinray::io::mitsuba
