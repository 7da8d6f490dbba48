#pragma once

#include "render/flatten/storage/versioned_array.h"
#include "render/kernel/accel/wide_node.h"
#include "render/kernel/bsdf/material.h"
#include "render/kernel/data/scene_view.h"
#include "render/kernel/guiding/guide.h"
#include "render/kernel/lights/glass_portals.h"
#include "render/kernel/lights/light.h"
#include "render/kernel/lights/light_tree.h"
#include "render/kernel/textures/texture_step.h"

namespace twinray {

using FlatArrays = kernel::SceneArrays<VersionedArray>;

/// A path guide, as it is uploaded. It is empty if paths are not guided.
struct FlatGuide {
  kernel::GuideConstants constants;
  VersionedArray<kernel::GuideNode> nodes;
  VersionedArray<kernel::GuideCell> cells;

  kernel::GuideView view() const { return {constants, nodes.span(), cells.span()}; }
};

/// A scene with no pointers in it: what back ends render, and what is uploaded.
struct FlatScene {
  FlatArrays arrays;
  kernel::SceneConstants constants;
  FlatGuide guide;  ///< It follows from the rest, so neither revision() nor the scene's hash covers it.

  /// Returns the kernels' view of the scene. It is valid until the arrays next change.
  kernel::SceneView view() const {
    kernel::SceneView view = kernel::view_of(arrays, constants);
    view.set_guide(guide.view());
    return view;
  }

  /// Returns the revision of the last change to any array.
  Revision revision() const {
    Revision latest = 0;
    kernel::for_each_array([&](const char* /*name*/, const auto& array) { latest = max(latest, array.revision()); },
                           arrays);
    return latest;
  }
};

}  // namespace twinray
