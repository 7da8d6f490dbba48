#pragma once

#include "scene/io/formats/mitsuba/element.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::mitsuba {

/// Reads a <sensor>. An unsupported type gives an automatic camera, with a warning.
Camera read_camera(const Element& sensor);

/// Reads the settings from the scene's integrator and its first sensor's film and sampler, with Mitsuba's defaults for
/// the rest.
RenderSettings read_settings(const Element& scene);

/// The effects that the scene's integrator renders. The import leaves out what Mitsuba would.
struct IntegratorFeatures {
  bool media = false;
  bool light = true;            ///< It is false for a depth of 0, which shows nothing.
  bool hides_emitters = false;  ///< The camera sees through area emitters, and sees no environment.
  /// Masks and null BSDFs block shadow rays, and crossing one costs a bounce, as in Mitsuba's `path`.
  bool has_shadowing_masks = false;
};

IntegratorFeatures read_integrator_features(const Element& scene);

}  // namespace twinray::io::mitsuba
