#pragma once

#include <span>

#include "base/math/affine.h"
#include "scene/elements/mesh.h"

namespace twinray {

/// The surface of a solid, and where it is.
struct PlacedSolid {
  SharedMesh mesh;
  Affine world_from_mesh;

  bool operator==(const PlacedSolid&) const = default;
};

/// Whether a face of one solid lies on a face of another, which may be in the same mesh. Only a sample of the faces is
/// tested. A solid that has another face on every one of its own does not count, since its faces are merely doubled.
bool has_touching_solids(std::span<const PlacedSolid> solids);

}  // namespace twinray
