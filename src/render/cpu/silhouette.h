#pragma once

#include <span>
#include <vector>

#include "render/kernel/data/scene_view.h"

namespace twinray {

/// The pixels that some shapes would cover if nothing hid them, within a rectangle that may reach beyond the image.
struct Silhouette {
  glm::ivec2 corner{0};  ///< In pixels from the image's top left.
  glm::ivec2 size{0};
  std::vector<uint8_t> is_covered;  ///< Row by row.
};

/// Casts the rays of the id AOVs at some shapes alone, on the host. `is_wanted` is indexed by Object::id, and `bounds`
/// must enclose those shapes. It looks as far as one image's size beyond each edge, as the BOP toolkit does. The camera
/// must be rectilinear, and the scene must have no stack of views.
Silhouette find_silhouette(const kernel::SceneView& scene, const std::vector<bool>& is_wanted, const Bounds& bounds);

}  // namespace twinray
