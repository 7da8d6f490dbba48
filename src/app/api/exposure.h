#pragma once

#include "scene/scene.h"

namespace twinray {

/// In stops, to a tenth: the exposure at which the brighter parts of what the camera sees come out a light grey. It
/// goes by a thumbnail that is rendered on the CPU, and so is the same on every machine. If all is black, it is 0.
float meter_exposure(const Scene& scene);

}  // namespace twinray
