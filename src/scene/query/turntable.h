#pragma once

#include "scene/elements/camera.h"

namespace twinray {

/// What a camera circles: its own `look_at`, or the centre of the subject.
enum class Pivot : uint8_t { look_at, subject };

/// Returns the camera, animated to circle once in `period` seconds, counter-clockwise from above. It turns about the
/// world axis that is nearest to its `up`. An automatic camera stands where it sees all of `subject` from every side.
Camera on_turntable(const Camera& camera, double period, const Bounds& subject, double aspect,
                    Pivot pivot = Pivot::look_at);

}  // namespace twinray
