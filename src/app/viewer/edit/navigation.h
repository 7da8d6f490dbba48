#pragma once

#include "scene/elements/camera.h"

// Moves of a camera that is not automatic. Its `look_at` is the pivot. A move that would leave it invalid, such as one
// past the limits of space, leaves it where it was.

namespace twinray::viewer {

double pivot_distance(const Camera& camera);

/// Readies a scene's camera for moving, and keeps its view. Many formats store a camera as a matrix, which leaves `up`
/// tilted with the view and the pivot at an arbitrary distance of 1. Such a pivot goes to `center_depth`.
Camera ready_to_move(Camera camera, std::optional<float> center_depth);

/// Round the pivot, as on a turntable, stopping short of the poles. The scene follows a drag to the right and down.
Camera orbit(const Camera& camera, Vec2 degrees);

/// Round the camera's own position: to the right and down.
Camera turn(const Camera& camera, Vec2 degrees);

/// What is at the pivot's depth follows a drag, given in parts of the image's width and height.
Camera pan(const Camera& camera, Vec2 drag, double aspect);

/// Multiplies the distance to the pivot, or what an orthographic camera spans.
Camera dolly(Camera camera, double factor);

/// With its pivot: to the right, up, and ahead.
Camera fly(const Camera& camera, DVec3 step);

/// From the same direction, centred on the subject and near enough for it to fill the image.
Camera frame_subject(const Camera& camera, const Bounds& subject, double aspect);

enum class Side : uint8_t { front, right, top };

/// At the same pivot and distance.
Camera look_from(const Camera& camera, Side side);

}  // namespace twinray::viewer
