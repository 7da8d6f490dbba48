#pragma once

#include "render/flatten/storage/flat_scene.h"

namespace twinray {

/// Throws DeviceError, naming the record, if an index in the scene leads out of its array or a tree is too deep: a
/// fault of ours, which a GPU would report far from its cause. Of the trees, it walks those that are newer than `seen`.
void validate(const FlatScene& flat, Revision seen = 0);

}  // namespace twinray
