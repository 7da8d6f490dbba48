#pragma once

#include <set>

#include <span>
#include "app/session/setup/open_scene.h"
#include "app/viewer/edit/file_choices.h"
#include "app/viewer/workspace/background_worker.h"
#include "app/viewer/workspace/file_watcher.h"
#include "app/viewer/workspace/messages.h"

namespace twinray::viewer {

/// Keeps a document and its file in step: opening, reloading and saving. Nothing that the user made, in the viewer or
/// on disk, is replaced without their consent, and a failure leaves both sides as they were.
///
/// It belongs to the UI thread. No function waits for the disk: the work goes to the background worker, one operation
/// at a time.
class SceneFile {
 public:
  struct Dependencies {
    Document& document;
    Inbox& inbox;
    BackgroundWorker& worker;
    Prompts& prompts;
    Notices& notices;
  };

  /// Called once the document holds a scene from disk.
  using OnLoaded = std::function<void(const OpenedScene&, const std::optional<std::filesystem::path>&, bool is_reload)>;

  SceneFile(const Dependencies& dependencies, OnLoaded on_loaded);

  /// Opens the first scene. If that fails, Inbox::run_tasks() throws, since there is no scene to fall back on.
  void open_first(const SceneOptions& options);

  /// Starts an empty scene, under the studio's light.
  void start_new();

  /// Adds a node that refers to a model or a scene, as one undo step, and selects it.
  void import(const std::filesystem::path& path);
  void ask_to_import();

  /// Shows another material variant of a file, or with no index its default materials, as one undo step.
  void switch_variant(const VariantSource& source, std::optional<size_t> index);

  /// Attaches the animations of the files that are in their rest poses.
  void load_animations();

  void open(const std::filesystem::path& path);
  void ask_to_open();
  void reload();

  /// Saves the scene. `then` runs only if that succeeds.
  void save(const Task& then = {});
  void ask_to_save_as(const Task& then = {});

  /// Asks for a file name and writes a packed copy of the scene, with copies of its models and images; a plain save
  /// only refers to them. The document keeps its own file.
  void ask_to_pack();

  /// Watches files that an edit may have added to the scene.
  void watch_added(std::span<const std::filesystem::path> files);

  /// Runs `then` once there are no unsaved edits, asking the user to save or discard any. If the user cancels, it never
  /// runs.
  void confirm_unsaved_edits(const Task& then);

  /// Runs a task at once, or after the operations that are under way.
  void when_idle(Task task);

  bool has_scene() const { return has_scene_; }
  std::string name() const;

  /// Whether `render` would find the document in the file, as it is but for its time.
  bool holds_document() const;
  const std::optional<std::filesystem::path>& root() const { return options_.loading.root; }

  /// The scene's path with another extension, as a name for something made from it.
  std::filesystem::path sibling(const std::string& extension) const;
  std::filesystem::path folder() const { return sibling("").parent_path(); }

  /// Describes the operation in progress, such as "Loading room.json". It is empty if there is none.
  const std::string& activity() const { return activity_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void load(const SceneOptions& options, bool is_reload, const BackgroundWorker::OnFailure& on_failure);
  void install(OpenedScene& opened, const SceneOptions& options, const FileStamps& stamps, bool is_reload);
  /// Returns the options for another file. Only --strict and --root carry over, since they hold for every scene.
  SceneOptions options_for(const std::filesystem::path& path) const;
  void load_again();

  /// Makes a change to what the scene takes from its files, and reads those again.
  void reread(const std::string& label, const std::function<void(Scene&, LoadOptions&)>& change, bool is_edit);
  void check_disk();
  void on_disk_changed();
  void write(const std::filesystem::path& path, const Task& then);
  void watch(FileStamps stamps);

  /// Runs a job on the worker, and then whatever had to wait for it.
  void begin(std::string activity, std::function<Task()> job, const BackgroundWorker::OnFailure& on_failure);

  Dependencies deps_;
  OnLoaded on_loaded_;

  SceneOptions options_;
  bool has_scene_ = false;
  bool is_untitled_ = false;  ///< It has no file, and is not the built-in scene.
  uint64_t loads_ = 0;        ///< Counts the loads, to tell the current scene from earlier ones.
  std::vector<std::string> warnings_;

  FileStamps stamps_;  ///< The stamps at the last load or save, or at the last change that was handled.
  std::set<std::filesystem::path> added_files_;
  bool has_disk_changes_ = false;     ///< The files have changed in ways that the document lacks.
  bool was_saved_by_viewer_ = false;  ///< The file is one that this viewer saved.
  bool is_asking_to_reload_ = false;

  bool is_busy_ = false;
  bool is_saving_ = false;
  std::string activity_;
  std::deque<Task> waiting_;
  std::optional<FileWatcher> watcher_;
};

}  // namespace twinray::viewer
