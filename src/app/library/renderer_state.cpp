#include "app/library/renderer_state.h"

namespace twinray::v1 {
namespace {

void set_layers(Renderer::State& state, kernel::LightPasses passes) {
  state.region.passes = passes;
  state.has_scene = false;
  state.renderer.update(state.scene, state.region);
  state.has_scene = true;
}

}  // namespace

void Renderer::State::replace_film(kernel::LightPasses passes, const std::function<void()>& fill) {
  require_scene();
  ++film_generation;
  if (passes == region.passes) return fill();

  const kernel::LightPasses before = region.passes;
  std::optional<SavedFilm> backup;
  if (renderer.progress().samples > 0) {
    const SavedFilmView saved = renderer.save();
    backup = {saved.film, saved.coverage};
  }
  try {
    set_layers(*this, passes);
    fill();
  } catch (...) {
    set_layers(*this, before);
    if (backup) renderer.resume(*std::move(backup));
    throw;
  }
}

void Renderer::State::require_layers(std::span<const Aov> aovs) {
  require_scene();
  const kernel::LightPasses wanted = light_passes_for(aovs);
  if ((region.passes | wanted) == region.passes) return;
  const twinray::Progress before = renderer.progress();
  replace_film(region.passes | wanted, [&] {
    if (before.samples == 0) return;
    renderer.render([&](const twinray::Progress& now) { return before.is_complete() || now.samples < before.samples; });
  });
  requested_passes = requested_passes | wanted;
}

}  // namespace twinray::v1
