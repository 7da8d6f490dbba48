#pragma once

#include "scene/graph/scene.h"

namespace twinray {

/// A rotation about a line, counter-clockwise as seen from the tip of its axis.
Affine turn_about(DVec3 center, DVec3 axis, double degrees);

/// What a camera circles: its own `look_at`, or the centre of the subject.
enum class Pivot : uint8_t { look_at, subject };

/// Returns the camera, animated to circle once in `period` seconds, counter-clockwise from above. It turns about the
/// world axis that is nearest to its `up`. An automatic camera stands where it sees all of `subject` from every side.
Camera on_turntable(const Camera& camera, double period, const Bounds& subject, double aspect,
                    Pivot pivot = Pivot::look_at);

/// Returns the nodes under the root that are the product: all but lights, shapes that only give light or that the
/// camera does not see, shadow catchers and holdouts.
std::vector<NodeId> find_product(const Scene& scene);

/// Makes some nodes of one parent turn once in `period` seconds, about the upright through a point of the world. The
/// camera then sees of them what it would if it circled them.
void put_on_turntable(Scene& scene, std::span<const NodeId> nodes, const Affine& world_from_parent, Vec3 center,
                      double period);

}  // namespace twinray
