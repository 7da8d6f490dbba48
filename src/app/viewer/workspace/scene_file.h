#pragma once

#include <set>

#include "app/session/setup/open_scene.h"
#include "app/viewer/edit/document.h"
#include "app/viewer/workspace/file_watcher.h"
#include "app/viewer/workspace/messages.h"
#include "app/viewer/workspace/worker.h"

namespace twinray::viewer {

/// Keeps a document and its file in step: opening, reloading and saving. Nothing that the user made, in the viewer or
/// on disk, is replaced without their consent, and a failure leaves both sides as they were.
///
/// For the UI thread. No function waits for the disk: the work goes to the worker, one operation at a time.
class SceneFile {
 public:
  struct Surroundings {
    Document& document;
    Inbox& inbox;
    Worker& worker;
    Prompts& prompts;
    Notices& notices;
  };

  /// Called once the document holds a scene from disk.
  using OnLoaded = std::function<void(const OpenedScene&, bool is_reload)>;

  SceneFile(const Surroundings& surroundings, OnLoaded on_loaded);

  /// A failure is thrown from the inbox, as there is no scene to fall back on.
  void open_first(const SceneOptions& options);

  void open(const std::filesystem::path& path);
  void ask_to_open();
  void reload();

  /// `then` runs only if the scene has been saved.
  void save(const Task& then = {});
  void ask_to_save_as(const Task& then = {});

  /// Saving names models and images where they are. This writes a scene with copies of them, and goes on with the
  /// present one.
  void ask_to_pack();

  /// For a file that an edit may have brought into the scene.
  void watch_once_saved(const std::filesystem::path& path) { added_files_.insert(path); }

  /// Runs `then` once there are no unsaved edits, or the user has given them up. It may never run.
  void protect_edits(const Task& then);

  bool has_scene() const { return has_scene_; }
  std::string name() const;

  /// The scene's path with another extension, as a name for something made from it.
  std::filesystem::path sibling(const std::string& extension) const;

  /// Such as "Loading room.json", or empty.
  const std::string& activity() const { return activity_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void load(const SceneOptions& options, bool is_reload, const Worker::OnFailure& on_failure);
  void install(OpenedScene& opened, const SceneOptions& options, const FileStamps& stamps, bool is_reload);
  /// With only those of the flags that are about trust, and so hold for every scene.
  SceneOptions options_for(const std::filesystem::path& path) const;
  void load_again();
  void check_disk();
  void on_disk_changed();
  void write(const std::filesystem::path& path, const Task& then);
  void watch(FileStamps stamps);

  /// Runs a job on the worker, and then whatever had to wait for it.
  void begin(std::string activity, std::function<Task()> job, const Worker::OnFailure& on_failure);
  void when_idle(Task task);

  Surroundings around_;
  OnLoaded on_loaded_;

  SceneOptions options_;
  bool has_scene_ = false;
  uint64_t loads_ = 0;  ///< Tells the present scene from those before it.
  std::vector<std::string> warnings_;

  FileStamps stamps_;  ///< As of the last load or save, or the last change that was dealt with.
  std::set<std::filesystem::path> added_files_;
  bool is_behind_disk_ = false;  ///< The files have changed in ways that the document lacks.
  bool is_own_writing_ = false;  ///< The file is one that this viewer saved.
  bool is_asking_to_reload_ = false;

  bool is_busy_ = false;
  bool is_saving_ = false;
  std::string activity_;
  std::deque<Task> waiting_;
  std::optional<FileWatcher> watcher_;
};

}  // namespace twinray::viewer
