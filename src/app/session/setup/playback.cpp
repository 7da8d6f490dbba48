#include "app/session/setup/playback.h"

#include <algorithm>

#include "base/error.h"
#include "base/lowercase.h"
#include "scene/query/corrections.h"
#include "scene/query/placement.h"
#include "scene/query/subject.h"
#include "scene/query/turntable.h"

namespace twinray {
namespace {

bool goes_by_frames(const SceneOptions& options) { return options.plays || options.frame || options.turntable; }

/// Chooses what a turntable circles. Only scene.json gives a camera a point to look at; other formats give a direction.
Pivot pivot_for(const SceneOptions& options) {
  return !options.path || lowercase_extension(*options.path) == ".json" ? Pivot::look_at : Pivot::subject;
}

}  // namespace

bool framing_ignores_strays(const SceneOptions& options, const Scene& scene) {
  const bool frames_subject = scene.camera.is_automatic() ||
                              (options.turntable && pivot_for(options) == Pivot::subject) ||
                              std::ranges::any_of(scene.cameras, &Camera::is_automatic, &NamedCamera::camera);
  return frames_subject && at_any_pose(scene, goes_by_frames(options), has_strays);
}

std::set<std::string> cameras_that_ever_clip(const SceneOptions& options, const Scene& scene) {
  const auto has_far_plane = [](const Camera& camera) { return camera.far_plane.has_value(); };
  std::set<std::string> names;
  if (!has_far_plane(scene.camera) && std::ranges::none_of(scene.cameras, has_far_plane, &NamedCamera::camera))
    return names;
  at_any_pose(scene, goes_by_frames(options), [&](const Scene& posed) {
    names.merge(clipping_cameras(posed));
    return false;
  });
  return names;
}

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
  const Pivot pivot = pivot_for(options);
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

}  // namespace twinray
