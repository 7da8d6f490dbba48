#pragma once

#include "scene/common/animation.h"
#include "scene/elements/mesh.h"

namespace twinray {

/// The animation of a mesh's vertices, by a skin or by morph targets. Every pose has the same vertices in the same
/// order.
class Deformation : public Animation<SharedMesh> {
 public:
  /// Computes a pose. Unlike at(), it keeps no mesh, and so suits times other than the scene's own.
  virtual MeshData posed(Moment moment) const = 0;
  /// The mesh while no animation plays. It lives as long as the deformation.
  virtual const SharedMesh& rest() const = 0;
};

using SharedDeformation = std::shared_ptr<const Deformation>;

}  // namespace twinray
