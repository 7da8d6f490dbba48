#pragma once

#include "scene/camera.h"

namespace twinray {

/// The camera, animated to circle its `look_at` once in this many seconds, counter-clockwise from above. It turns about
/// the axis of the world that is nearest to its `up`. An automatic camera stands where it sees all of `subject` from
/// every side.
Camera on_turntable(const Camera& camera, double period, const Bounds& subject, double aspect);

}  // namespace twinray
