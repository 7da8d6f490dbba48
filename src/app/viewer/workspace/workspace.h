#pragma once

#include "app/session/output/outputs.h"
#include "app/session/setup/exit_status.h"
#include "app/viewer/edit/viewpoint.h"
#include "app/viewer/workspace/rendering.h"
#include "app/viewer/workspace/scene_file.h"

namespace twinray::viewer {

/// The whole viewer but for its window. It is for the UI thread, and none of its functions waits for rendering or for
/// files. Each turn of the event loop is receive(), whatever the user did, and send().
class Workspace {
 public:
  /// Starts loading. `wake` is called from other threads when receive() has something to do. Throws as Outputs
  /// does.
  Workspace(const Options& options, Task wake);

  struct Arrivals {
    bool frame = false;
    bool other = false;
  };

  /// Throws what ends the program: a first scene or a device that cannot be had, or an output that cannot be written.
  Arrivals receive();
  void send();

  /// As Document::edit(), but a refusal becomes a notice, and no camera is left automatic.
  void edit(const std::string& label, const Document::Change& change);

  const Camera& camera() const { return viewpoint.camera(document.scene()); }
  double aspect() const;

  /// The same view, with a level horizon and a pivot that suits the scene.
  Camera movable_camera() const;

  /// Goes on in a free view from where `move` takes the present one.
  void navigate(const std::function<Camera(const Camera&)>& move);

  /// At a point of the picture, from (0, 0) at the top left to (1, 1).
  void select_at(Vec2 point);
  void trace_at(Vec2 point);

  /// Of the pixel that was last traced. Null once the scene has changed.
  const PixelPaths* traced() const { return traced_ && traced_->scene == document.snapshot() ? &*traced_ : nullptr; }

  /// An image is compared with, and anything else is opened as a scene.
  void open_any(const std::filesystem::path& path);

  void compare_with_file(const std::filesystem::path& path);
  void ask_to_compare_with_file();

  /// Asks for an image file and reads it. The control that asked, which is known by a number, then takes it once.
  void ask_for_image(uint32_t control);
  SharedImage take_image(uint32_t control);

  /// The samples so far, at the full size.
  void save_image(const std::filesystem::path& path);
  void ask_to_save_image();

  /// Once unsaved edits have been dealt with, and images that are being saved have been.
  void quit();

  /// With no questions, after rescue_edits().
  void stop(ExitStatus status);

  /// For a program that is about to end: writes unsaved edits to a new file beside the scene, and waits for that.
  void rescue_edits();

  /// Present once the program should end.
  std::optional<ExitStatus> exit_status() const { return pending_writes_ == 0 ? exit_status_ : std::nullopt; }

  /// Such as "Loading room.json", or empty if there is nothing to wait for.
  std::string activity() const;

  Inbox inbox;
  Document document;
  Viewpoint viewpoint;
  Environment displaced_environment;  ///< The image that a sky has taken the place of, or the other way round.
  Prompts prompts;
  Notices notices;
  Worker worker;
  SceneFile file;
  Rendering rendering;

 private:
  void on_loaded(const OpenedScene& opened, bool is_reload);
  void load_reference(const std::filesystem::path& path, const Worker::OnFailure& on_failure);
  void write_outputs();

  /// Captures the image, and gives it to `write` on the worker, which returns what to say.
  using ImageWriter = std::function<std::string(const RenderResult&, const Scene&)>;
  void export_image(const ImageWriter& write, const Worker::OnFailure& on_failure);

  bool exits_when_done_;
  Stopwatch since_start_;
  std::optional<double> load_seconds_;  ///< Of the first scene.
  std::optional<Outputs> outputs_;      ///< Until they are written.
  uint64_t serial_before_load_ = 0;     ///< Frames up to this one show an earlier scene.
  std::pair<uint32_t, SharedImage> opened_image_;
  std::optional<PixelPaths> traced_;
  size_t pending_writes_ = 0;
  std::optional<ExitStatus> exit_status_;
};

}  // namespace twinray::viewer
