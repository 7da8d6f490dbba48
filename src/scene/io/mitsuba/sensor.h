#pragma once

#include "scene/io/importer.h"
#include "scene/io/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// Automatic, with a warning, for a sensor that is not a perspective camera.
Camera read_camera(const Element& sensor, std::vector<FarPlane>& far_planes);

/// From the scene's integrator and its first sensor's film and sampler, with Mitsuba's defaults for the rest.
RenderSettings read_settings(const Element& scene);

/// What the scene's integrator draws at all.
struct Reach {
  bool media = false;
  bool light = true;  ///< A depth of 0 shows nothing.
};

Reach read_reach(const Element& scene);

}  // namespace twinray::io::mitsuba
