#pragma once

#include "scene/io/formats/mitsuba/element.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::mitsuba {

/// Automatic, with a warning, for a sensor that is not a perspective camera.
Camera read_camera(const Element& sensor);

/// From the scene's integrator and its first sensor's film and sampler, with Mitsuba's defaults for the rest.
RenderSettings read_settings(const Element& scene);

/// What the scene's integrator draws at all.
struct Reach {
  bool media = false;
  bool light = true;            ///< A depth of 0 shows nothing.
  bool hides_emitters = false;  ///< The camera sees through them, and sees no environment.
  /// Masks and null BSDFs block shadow rays, and crossing one costs a bounce, as in Mitsuba's `path`.
  bool has_solid_masks = false;
};

Reach read_reach(const Element& scene);

}  // namespace twinray::io::mitsuba
