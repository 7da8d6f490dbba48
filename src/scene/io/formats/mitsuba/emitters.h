#pragma once

#include "scene/io/formats/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// Adds an <emitter> at the top level of a scene to its nodes or its environment.
void read_emitter(const Element& emitter, FileContents& contents);

}  // namespace twinray::io::mitsuba
