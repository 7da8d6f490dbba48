#pragma once

#include "app/session/renderer/denoiser.h"
#include "app/session/renderer/renderer.h"

namespace twinray {

/// What is wanted of each of many views.
struct ViewRequest {
  bool has_color = true;  ///< Without it, and without an AOV that comes from the film, no path is traced.
  std::optional<Denoiser> denoiser;
  std::vector<Aov> aovs;
  RenderRegion region;  ///< Whether it keeps the variance follows from the rest.
};

/// Makes the flow AOVs of each view lead to its neighbours in the list, whose ends are neighbours too. If the scene is
/// animated they lead to its neighbouring frames instead, and this does nothing.
void link_neighbours(std::span<CameraView> views, const Scene& scene);

/// Renders views of one scene, several at a time where that is faster. Each has the bits that it has alone.
///
/// Whenever the renderer holds some finished views, with the AOVs that were asked for, it calls take(first, count).
/// With a denoiser they come one at a time. It calls `on_step` a few times a second, which may throw to stop it.
void render_views(Renderer& renderer, const Scene& scene, std::span<const CameraView> views, const ViewRequest& request,
                  const std::function<void(size_t, size_t)>& take, const std::function<void()>& on_step);

}  // namespace twinray
