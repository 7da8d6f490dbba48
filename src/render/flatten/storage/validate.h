#pragma once

#include "render/flatten/storage/flat_scene.h"

namespace twinray {

/// Checks the scene before an upload. Throws DeviceError, naming the record, if an index is out of range or a BVH is
/// too deep. Either is a bug in Twinray, which a GPU would report far from its cause. Only the BVHs that changed after
/// the revision `seen` are traversed.
void validate(const FlatScene& flat, Revision seen = 0);

}  // namespace twinray
