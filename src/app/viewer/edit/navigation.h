#pragma once

#include "scene/elements/camera.h"

// Camera navigation. The camera must have a position and a `look_at`, which is the pivot. A move that would make the
// camera invalid, such as one past the limit on coordinates, returns it unchanged.

namespace twinray::viewer {

double pivot_distance(const Camera& camera);

/// Prepares a scene's camera for navigation, without changing what it sees. Many formats store a camera as a matrix,
/// which leaves `up` tilted with the view and the pivot at an arbitrary distance of 1. This levels `up`, and moves such
/// a pivot to `center_depth`.
Camera prepare_for_navigation(Camera camera, std::optional<float> center_depth);

/// Orbits the pivot as on a turntable, stopping short of the poles. Positive angles turn the scene to the right and
/// down.
Camera orbit(const Camera& camera, Vec2 degrees);

/// Turns the camera about its own position. Positive angles look to the right and down.
Camera turn(const Camera& camera, Vec2 degrees);

/// Pans so that points at the pivot's depth follow a drag, given in fractions of the image's width and height.
Camera pan(const Camera& camera, Vec2 drag, double aspect);

/// Multiplies the distance to the pivot, or an orthographic camera's size, by `factor`.
Camera dolly(Camera camera, double factor);

/// Moves the camera and its pivot by `step`, whose components are to the right, up and ahead.
Camera fly(const Camera& camera, DVec3 step);

/// Centres the view on a bounding box, near enough for it to fill the image. The direction of view is kept.
Camera frame_subject(const Camera& camera, const Bounds& subject, double aspect);

enum class Side : uint8_t { front, right, top };

/// Looks along a world axis, keeping the pivot and the distance to it.
Camera look_from(const Camera& camera, Side side);

}  // namespace twinray::viewer
