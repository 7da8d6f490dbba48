#pragma once

#include "render/flatten/storage/versioned_array.h"
#include "render/kernel/accel/wide_node.h"
#include "render/kernel/bsdf/material.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/lights/light.h"
#include "render/kernel/lights/light_tree.h"

namespace twinray {

using FlatArrays = kernel::SceneArrays<VersionedArray>;

/// A scene with no pointers in it: what back ends render, and what is uploaded.
struct FlatScene {
  FlatArrays arrays;
  kernel::SceneConstants constants;

  /// Returns the kernels' view of the scene. It is valid until the arrays next change.
  kernel::SceneView view() const { return kernel::view_of(arrays, constants); }

  /// Returns the revision of the last change to any array.
  Revision revision() const {
    Revision latest = 0;
    kernel::for_each_array([&](const char* /*name*/, const auto& array) { latest = max(latest, array.revision()); },
                           arrays);
    return latest;
  }
};

}  // namespace twinray
