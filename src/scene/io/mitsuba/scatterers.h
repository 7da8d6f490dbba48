#pragma once

#include "scene/io/importer.h"
#include "scene/io/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// For a <bsdf> that wraps no others. One that we do not have becomes diffuse, with a warning.
Scatterer read_scatterer(const Element& bsdf, Importer& importer);

}  // namespace twinray::io::mitsuba
