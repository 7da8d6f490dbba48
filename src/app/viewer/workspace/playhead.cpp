#include "app/viewer/workspace/playhead.h"

#include "app/session/setup/playback.h"

namespace twinray::viewer {
namespace {

uint32_t as_frame(double number) { return static_cast<uint32_t>(clamp<double>(number, 0, most_frames - 1)); }

}  // namespace

uint32_t Playhead::frame() const {
  const Scene& scene = document_.scene();
  return as_frame(std::round(double{scene.time()} * scene.settings.fps));
}

uint32_t Playhead::last_frame() const {
  constexpr double default_seconds = 4;
  const Scene& scene = document_.scene();
  const uint32_t wanted = last_frame_.value_or(as_frame(std::ceil(default_seconds * scene.settings.fps)));
  return std::max({wanted, as_frame(count_frames(scene) - 1), frame(), 1U});
}

bool Playhead::load_animations() {
  if (!has_resting_animation(document_.scene())) return true;
  if (file_.activity().empty()) file_.load_animations();
  return false;
}

void Playhead::go_to(int64_t frame) {
  stop();
  if (load_animations()) document_.set_time(time_of(as_frame(static_cast<double>(frame)), document_.scene().settings));
}

void Playhead::play() {
  load_animations();
  if (viewpoint_.chosen(document_.scene()).camera.motion) viewpoint_.choose(viewpoint_.named(document_.scene()));
  playing_ = {frame()};
}

void Playhead::advance() {
  const Scene& scene = document_.scene();
  if (!playing_ || has_resting_animation(scene)) return;
  const double length = count_frames(scene) > 1 ? count_frames(scene) : last_frame() + 1;
  const double due = std::fmod(playing_->first_frame + playing_->stopwatch.seconds() * scene.settings.fps, length);
  document_.set_time(time_of(as_frame(due), scene.settings));
}

}  // namespace twinray::viewer
