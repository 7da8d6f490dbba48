#include "app/cli/common/playback.h"

#include "base/error.h"
#include "scene/placement.h"
#include "scene/turntable.h"

namespace twinray::cli {
namespace {

bool goes_by_frames(const SceneOptions& options) { return options.plays || options.frame || options.turntable; }

Bounds bounds_of_animation(Scene scene) {
  constexpr int steps = 32;
  const double end = scene.animation_end().value_or(0);
  Bounds bounds;
  for (int step = 0; step <= (end > 0 ? steps : 0); ++step) {
    scene.set_time(static_cast<float>(end * step / steps));
    bounds.extend(bounds_of(place(scene)));
  }
  return bounds;
}

}  // namespace

LoadOptions loading_for_playback(const SceneOptions& options) {
  LoadOptions loading = options.loading;
  Selection& selection = loading.selection;
  if (selection.time && options.turntable) {
    selection.playback = Playback::never;
  } else if (selection.time && goes_by_frames(options)) {
    throw InputError("frames have times of their own, so --time goes with them only on a --turntable");
  } else if (goes_by_frames(options) || options.fps || options.shutter) {
    selection.playback = Playback::always;
  }
  return loading;
}

void prepare_playback(const SceneOptions& options, Scene& scene) {
  if (!goes_by_frames(options)) return;
  const double aspect = static_cast<double>(scene.settings.width) / scene.settings.height;
  std::optional<Bounds> subject;
  const auto prepare = [&](Camera& camera) {
    if (camera.is_automatic() && !subject) subject = bounds_of_animation(scene);
    const Bounds bounds = subject.value_or(Bounds());
    camera = options.turntable ? on_turntable(camera, *options.turntable / double{scene.settings.fps}, bounds, aspect)
                               : (camera.is_automatic() ? framed(camera, bounds, aspect) : camera);
  };
  prepare(scene.camera);
  for (NamedCamera& view : scene.cameras) prepare(view.camera);
  go_to_frame(options.frame.value_or(0), scene);
}

double count_frames(const Scene& scene) {
  // The last key is seldom exactly on its frame, as both are rounded.
  return std::floor(scene.animation_end().value_or(0) * scene.settings.fps * (1 + 2e-7)) + 1;
}

void go_to_frame(uint32_t frame, Scene& scene) {
  scene.set_time(static_cast<float>(frame / double{scene.settings.fps}));
}

}  // namespace twinray::cli
