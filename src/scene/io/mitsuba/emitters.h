#pragma once

#include "scene/io/importer.h"
#include "scene/io/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// Adds an <emitter> at the top level of a scene to its nodes or its environment.
void read_emitter(const Element& emitter, Importer& importer, FileContents& contents);

}  // namespace twinray::io::mitsuba
