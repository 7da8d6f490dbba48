#pragma once

#include "scene/graph/node_path.h"

// An optional value that an edit turns into a number gets the number that it stood for, so the image does not change.

namespace twinray::viewer {

void keep_automatic_values(const Camera& before, Camera& edited, double aspect);

/// `edited` is the light of the node at the path. An area light's power and radiance take each other's place.
void keep_automatic_values(const Scene& before, const NodePath& path, Light& edited);

void keep_automatic_values(const Material& before, Material& edited);

/// Returns a perspective camera's focal length in millimetres, even if it has a field of view.
float focal_length_of(const Camera& camera, double aspect);

/// Gives a perspective camera a focal length. If its field of view has keys, that is changed instead.
void set_focal_length(Camera& camera, float millimetres, double aspect);

}  // namespace twinray::viewer
