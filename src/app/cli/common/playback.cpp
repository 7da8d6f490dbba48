#include "app/cli/common/playback.h"

#include "base/error.h"
#include "base/lowercase.h"
#include "scene/placement.h"
#include "scene/subject.h"
#include "scene/turntable.h"

namespace twinray::cli {
namespace {

bool goes_by_frames(const SceneOptions& options) { return options.plays || options.frame || options.turntable; }

}  // namespace

LoadOptions loading_for_playback(const SceneOptions& options) {
  if (options.frame && options.turntable && *options.frame >= *options.turntable) throw InputError(past_the_turntable);
  LoadOptions loading = options.loading;
  loading.fps = options.fps;
  loading.shutter = options.shutter;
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
  const double aspect = scene.settings.aspect();
  // Other formats give a camera only a direction.
  const Pivot pivot = !options.path || lowercase_extension(*options.path) == ".json" ? Pivot::look_at : Pivot::subject;
  std::optional<Bounds> subject;
  const auto prepare = [&](Camera& camera) {
    if (!subject && (camera.is_automatic() || (options.turntable && pivot == Pivot::subject)))
      subject = subject_of_animation(scene);
    if (options.turntable) {
      camera = on_turntable(camera, *options.turntable / double{scene.settings.fps}, subject.value_or(Bounds()), aspect,
                            pivot);
    } else if (camera.is_automatic()) {
      camera = framed(camera, subject.value(), aspect);
    }
  };
  prepare(scene.camera);
  for (NamedCamera& view : scene.cameras) prepare(view.camera);
  go_to_frame(options.frame.value_or(0), scene);
}

double count_frames(const Scene& scene) {
  // The last key is seldom exactly on its frame, as both are rounded.
  return std::floor(scene.animation_end().value_or(0) * scene.settings.fps * (1 + 2e-7)) + 1;
}

}  // namespace twinray::cli
