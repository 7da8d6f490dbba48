#pragma once

#include "app/viewer/live/frame.h"

namespace twinray::viewer {

struct PassView {
  Image values;      ///< Of a Cryptomatte, only the coverage of the first rank.
  Image picture;     ///< In linear values.
  bool is_radiance;  ///< Whether the picture is light, to be tone mapped as the render is.
};

/// Resolves the pass that the mode names, and makes a picture of it. `scene` is that of the renderer's last update.
PassView view_of_pass(const Renderer& renderer, const Scene& scene, const ViewMode& mode);

}  // namespace twinray::viewer
