#pragma once

#include "app/session/output/outputs.h"
#include "app/session/setup/exit_status.h"
#include "app/viewer/edit/viewpoint.h"
#include "app/viewer/workspace/asset_loader.h"
#include "app/viewer/workspace/final_render.h"
#include "app/viewer/workspace/playhead.h"
#include "app/viewer/workspace/preferences.h"
#include "app/viewer/workspace/render_controller.h"
#include "app/viewer/workspace/scene_file.h"
#include "app/viewer/workspace/thumbnails.h"

namespace twinray::viewer {

/// All of the viewer's state and logic that needs no window. It belongs to the UI thread, and none of its functions
/// waits for rendering or for files. Each turn of the event loop calls receive(), handles the user's input, and calls
/// send().
class Workspace {
 public:
  /// Starts loading the scene. `wake` is called from other threads when receive() has something to do. Throws if the
  /// output options are invalid.
  Workspace(const Options& options, Task wake);

  /// What receive() got: a new frame, or other tasks from the inbox.
  struct Updates {
    bool frame = false;
    bool other = false;
  };

  /// Takes the newest frame and runs the inbox's tasks. Throws on a fatal error: the first scene cannot be loaded, the
  /// device is unusable, or an output cannot be written.
  Updates receive();

  /// Sends the current scene and view to the render thread, if they have changed.
  void send();

  /// Calls Document::edit_selected(). It also fixes the position of any automatic camera, and sets a key on each edited
  /// value that has keys. An edit that is refused becomes a notice.
  void edit_selected(const std::string& label, const Document::ChangeOfSelected& change);
  void edit(const std::string& label, const Document::Change& change) {
    edit_selected(label, Document::of_active(change));
  }

  /// The same, as an undo step of its own.
  void edit_in_one_step(const std::string& label, const Document::ChangeOfSelected& change);

  const Camera& camera() const { return viewpoint.camera(document.scene()); }
  double aspect() const;

  /// Returns the current view as a camera for navigation, with a level horizon and a pivot that suits the scene.
  Camera movable_camera() const;

  /// Applies `move` to the current view, which becomes a free view unless the viewpoint moves its camera.
  void navigate(const std::function<Camera(const Camera&)>& move);

  /// Gives the camera that was last chosen the place and the lens of a view. It keeps its animation.
  void move_camera_to(Camera view);

  /// Selects what is at a point of the image, from (0, 0) at the top left to (1, 1). If it `extends` the selection,
  /// that is added or taken out.
  void select_at(Vec2 point, bool extends = false);

  /// Traces the paths of the pixel at a point of the image. They appear later in traced().
  void trace_at(Vec2 point);

  /// The paths of the pixel that was last traced, or null once the scene has changed.
  const PixelPaths* traced() const { return traced_ && traced_->scene == document.snapshot() ? &*traced_ : nullptr; }

  void compare_with_file(const std::filesystem::path& path);
  void ask_to_compare_with_file();

  /// Saves the image as rendered so far, at full resolution.
  void save_image(const std::filesystem::path& path);
  void ask_to_save_image();

  RenderPlan& render_plan() { return final_render.plan_for(document.scene(), file.sibling(".png").filename()); }

  /// Starts the final render, once the user has agreed to replace any files.
  void start_final_render();

  /// Exits, once the user has saved or discarded any edits and all images have been written.
  void quit();

  /// Exits without asking, after calling save_recovery_file().
  void stop(ExitStatus status);

  /// Writes any unsaved edits to a new file beside the scene, before the program ends. It blocks until they are
  /// written.
  void save_recovery_file();

  /// The exit status, once the program should end.
  std::optional<ExitStatus> exit_status() const {
    return pending_writes_ == 0 && !final_render.is_running() ? exit_status_ : std::nullopt;
  }

  /// Describes what the viewer is waiting for, such as "Loading room.json". It is empty if there is nothing.
  std::string activity() const;

  Inbox inbox;
  Document document;
  uint64_t scenes_opened = 0;  ///< Reloads do not count.
  Viewpoint viewpoint;
  Environment replaced_environment;  ///< The environment image that a sky has replaced, or the other way round.
  Prompts prompts;
  Notices notices;
  BackgroundWorker worker;
  SceneFile file;
  AssetLoader assets{file, worker, prompts, notices};
  RenderController rendering;
  Playhead playhead{document, file, viewpoint};
  Preferences preferences;
  Thumbnails thumbnails{inbox};
  FinalRender final_render;

 private:
  void on_loaded(const OpenedScene& opened, const std::optional<std::filesystem::path>& path, bool is_reload);
  void load_reference(const std::filesystem::path& path, const BackgroundWorker::OnFailure& on_failure);
  void write_outputs();

  /// Writes an image's files, and returns the text of a notice.
  using ImageWriter = std::function<std::string(const RenderResult&, const Scene&)>;

  /// Captures the image, and runs `write` on the background worker.
  void export_image(const ImageWriter& write, const BackgroundWorker::OnFailure& on_failure);

  bool exits_when_done_;
  Stopwatch since_start_;
  std::optional<double> load_seconds_;  ///< The time that the first scene took to load.
  std::optional<Outputs> outputs_;      ///< The outputs from the command line, until they are written.
  uint64_t serial_before_load_ = 0;     ///< Frames up to this one show an earlier scene.
  std::optional<PixelPaths> traced_;
  size_t pending_writes_ = 0;
  std::optional<ExitStatus> exit_status_;
};

}  // namespace twinray::viewer
