#pragma once

#include "scene/elements/environment.h"
#include "scene/elements/light.h"
#include "scene/io/formats/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// The result of a sky emitter. The sun is part of `sky`, unless the file scales the two differently.
struct Daylight {
  std::optional<Environment> sky;
  std::optional<SunLight> sun;
};

/// Reads a "sunsky", "sky" or "sun" emitter.
Daylight read_daylight(const Element& emitter);

}  // namespace twinray::io::mitsuba
