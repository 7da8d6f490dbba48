#pragma once

#include "app/viewer/edit/viewpoint.h"
#include "app/viewer/workspace/scene_file.h"

namespace twinray::viewer {

/// Moves the document through time, a whole frame at a time. None of that is an edit.
class Playhead {
 public:
  Playhead(Document& document, SceneFile& file, Viewpoint& viewpoint)
      : document_(document), file_(file), viewpoint_(viewpoint) {}

  /// The frame that is nearest to the document's time.
  uint32_t frame() const;

  /// The timeline's last frame. It is never before the last key, or before frame().
  uint32_t last_frame() const;
  void set_last_frame(uint32_t frame) { last_frame_ = frame; }

  /// Starts loading the animations of the files that are in their rest poses. Returns true if there are none, so that
  /// time can move at once.
  bool load_animations();

  /// Goes to a frame, and stops playing. If a file is in its rest pose, this only has its animation loaded.
  void go_to(int64_t frame);

  bool is_playing() const { return playing_.has_value(); }

  /// Plays the animation over and over, at its own speed. Frames that there is no time for are skipped. If the
  /// chosen camera is animated, the view returns to it.
  void play();
  void stop() { playing_.reset(); }

  /// Goes to the frame that is due, if it is playing.
  void advance();

  void reset() {
    stop();
    last_frame_.reset();
  }

 private:
  struct Playing {
    uint32_t first_frame;
    Stopwatch stopwatch;
  };

  Document& document_;
  SceneFile& file_;
  Viewpoint& viewpoint_;
  std::optional<uint32_t> last_frame_;
  std::optional<Playing> playing_;
};

}  // namespace twinray::viewer
