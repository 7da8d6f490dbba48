#pragma once

#include <optional>

#include "scene/graph/node.h"
#include "scene/io/formats/json/text.h"
#include "scene/io/json_parser/entry.h"

// These functions read and write a node's transform and keyframes in scene.json.

namespace twinray::io::json {

/// Takes a node's "matrix", or its "translate", "rotate" and "scale". Returns nothing if it has none of them.
std::optional<Transform> take_transform(Object& node);

void put_transform(ObjectText& node, const Transform& transform);

/// Adds a node's "keyframes". Any other kind of motion is written as an empty list, which keeps the node's meshes in
/// object space, so that they render to the same bits.
void put_motion(ObjectText& object, const Node& node);

}  // namespace twinray::io::json
