#include "app/session/renderer/views.h"

#include <algorithm>

#include "app/session/renderer/aov_cache.h"
#include "app/session/renderer/aovs.h"

namespace twinray {

void link_neighbours(std::span<CameraView> views, const Scene& scene) {
  if (scene.animation_end()) return;
  for (size_t index = 0; index < views.size(); ++index) {
    views[index].next = views[(index + 1) % views.size()].camera;
    views[index].previous = views[(index + views.size() - 1) % views.size()].camera;
  }
}

void render_views(Renderer& renderer, const Scene& scene, std::span<const CameraView> views, const ViewRequest& request,
                  const std::function<void(size_t, size_t)>& take, const std::function<void()>& on_step) {
  RenderRegion region = request.region;
  region.keeps_variance = request.denoiser || std::ranges::count(request.aovs, Aov::variance) > 0;
  region.passes = light_passes_for(request.aovs);
  const auto is_of_film = [&](Aov aov) {
    return film_value_of(slice_of(aov), renderer.setup().layers, scene.settings.transparent).has_value();
  };

  for (size_t first = 0, count = 0; first < views.size(); first += count) {
    renderer.update(scene, region, views.subspan(first, 1));
    count = request.denoiser ? 1 : renderer.count_stackable(views.subspan(first));
    if (count > 1) renderer.update(scene, region, views.subspan(first, count));

    // These come first, so that a lack of memory for them does not waste a render.
    renderer.trace_aovs(scene, request.aovs);
    on_step();
    const bool needs_paths = request.has_color || std::ranges::any_of(request.aovs, is_of_film);
    while (needs_paths && !renderer.progress().is_complete()) {
      renderer.advance();
      // Gathering the samples may find that a device has failed, and that some are missing again.
      if (renderer.progress().is_complete()) renderer.output_gpu();
      on_step();
    }
    take(first, count);
  }
}

}  // namespace twinray
