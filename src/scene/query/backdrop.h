#pragma once

#include "scene/query/placement.h"

namespace twinray {

/// A mesh that encloses all the rest of a model and is there only to be looked at: a sky dome, or the inverted hull of
/// a cartoon's outline.
struct Backdrop {
  PlacedShape shell;
  std::optional<NodeId> outer_side;  ///< The node that holds the shell's other side, if that is a shape of its own.
  bool faces_inwards;
};

/// A model that has lights of its own has no backdrop.
std::optional<Backdrop> find_backdrop(const Scene& scene, Placements placements);

}  // namespace twinray
