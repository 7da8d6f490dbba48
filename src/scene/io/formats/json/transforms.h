#pragma once

#include <optional>

#include "scene/graph/node.h"
#include "scene/io/formats/json/entry.h"
#include "scene/io/formats/json/text.h"

// A node's transform and keyframes in scene.json.

namespace twinray::io::json {

/// Nothing if the object has none of the keys.
std::optional<Transform> take_transform(Object& node);

void put_transform(ObjectText& node, const Transform& transform);

/// Any other motion than keyframes becomes a list of none, which keeps the node's meshes in their own space, and so its
/// bits.
void put_motion(ObjectText& object, const Node& node);

}  // namespace twinray::io::json
