#include "app/viewer/workspace/scene_file.h"

#include <fmt/format.h>

#include "app/viewer/edit/operations.h"
#include "base/lowercase.h"
#include "scene/io/staging/studio.h"

namespace twinray::viewer {
namespace {

namespace fs = std::filesystem;

}  // namespace

SceneFile::SceneFile(const Dependencies& dependencies, OnLoaded on_loaded)
    : deps_(dependencies), on_loaded_(std::move(on_loaded)) {}

void SceneFile::open_first(const SceneOptions& options) {
  options_.path = options.path;
  load(options, false, [](const std::exception_ptr& error) { std::rethrow_exception(error); });
}

void SceneFile::open(const fs::path& path) {
  confirm_unsaved_edits([this, path] {
    when_idle([this, path] {
      load(options_for(path), false,
           [this](const std::exception_ptr& error) { deps_.notices.add_failure("Not opened", error); });
    });
  });
}

void SceneFile::start_new() {
  const auto start = [this] {
    Scene scene;
    scene.environment = io::studio();
    scene.camera = {.position = Vec3(2, 1.5f, 4), .look_at = Vec3(0, 0.4f, 0)};
    scene.display.tone_curve = ToneCurve::pbr_neutral;
    deps_.document = Document(scene);
    options_ = options_for({});
    options_.path.reset();
    is_untitled_ = true;
    has_disk_changes_ = was_saved_by_viewer_ = false;
    added_files_.clear();
    warnings_.clear();
    ++loads_;
    deps_.notices.dismiss_errors();
    deps_.notices.add(Severity::info, "Started a new scene");
    on_loaded_(OpenedScene(), std::nullopt, false);
    watch({});
  };
  confirm_unsaved_edits([this, start] { when_idle(start); });
}

SceneOptions SceneFile::options_for(const fs::path& path) const {
  return {.path = path, .strict = options_.strict, .loading = {.root = options_.loading.root}};
}

void SceneFile::ask_to_open() {
  deps_.prompts.file_question = {.title = "Open a scene",
                                 .suggestion = folder(),
                                 .extensions = scene_extensions(),
                                 .on_answer = [this](const fs::path& path) { open(path); }};
}

void SceneFile::reload() {
  if (!options_.path && is_untitled_) return;
  if (!deps_.document.is_modified()) return load_again();
  deps_.prompts.questions.push_back(
      {"Reload the scene?",
       fmt::format("Your unsaved edits to {} will be replaced. Undo brings them back.", name()),
       {{"Reload", [this] { load_again(); }}, {"Cancel"}}});
}

void SceneFile::load_again() {
  when_idle([this] {
    load(options_, true, [this](const std::exception_ptr& error) {
      deps_.notices.dismiss_errors();
      deps_.notices.add_failure("Not reloaded, so the last good scene stays", error);
    });
  });
}

void SceneFile::load(const SceneOptions& options, bool is_reload, const BackgroundWorker::OnFailure& on_failure) {
  const auto job = [=, this, known = stamps_, before = deps_.document.version()]() -> Task {
    // Stamp the known files before reading them, so that a write during the load is noticed.
    FileStamps early = current_stamps(known);
    if (options.path) early[*options.path] = FileStamp::of(*options.path);
    SceneOptions to_edit = options;
    to_edit.loading.may_be_saved = true;
    const auto opened = std::make_shared<OpenedScene>(open_scene(to_edit, {.quiet = true}));
    fix_automatic_cameras(opened->scene);
    FileStamps stamps;
    for (const fs::path& file : options.path ? opened->files : std::vector<fs::path>()) {
      stamps[file] = early.contains(file) ? early[file] : FileStamp::of(file);
    }

    const Task finish = [=, this] { install(*opened, options, stamps, is_reload); };
    return [=, this] {
      if (deps_.document.version() == before) return finish();
      is_reload ? on_disk_changed() : confirm_unsaved_edits(finish);
    };
  };
  begin("Loading " + (options.path ? options.path->filename().string() : name()), job, on_failure);
}

void SceneFile::install(OpenedScene& opened, const SceneOptions& options, const FileStamps& stamps, bool is_reload) {
  if (is_reload) {
    deps_.document.reload(opened.scene);
  } else {
    deps_.document = Document(opened.scene);
    added_files_.clear();
  }
  options_ = options;
  is_untitled_ = false;
  warnings_ = opened.warnings;
  has_scene_ = true;
  ++loads_;
  has_disk_changes_ = was_saved_by_viewer_ = false;

  deps_.notices.dismiss_errors();
  const std::string warned =
      warnings_.empty() ? "" : fmt::format(", with {} (see the Log)", format_count(warnings_.size(), "warning"));
  deps_.notices.add(Severity::info, fmt::format("{} {}{}", is_reload ? "Reloaded" : "Opened", name(), warned));
  for (const std::string& note : is_reload ? std::vector<std::string>() : opened.notes)
    deps_.notices.add(Severity::info, note);
  on_loaded_(opened, options.path, is_reload);
  watch(stamps);
}

void SceneFile::watch(FileStamps stamps) {
  stamps_ = std::move(stamps);
  for (const fs::path& added : added_files_) stamps_.try_emplace(added, FileStamp::of(added));
  try {
    if (!watcher_) watcher_.emplace([this] { deps_.inbox.post([this] { check_disk(); }); });
    watcher_->watch(stamps_);
  } catch (const std::system_error& error) {
    deps_.notices.add(Severity::warning, "Changes on disk will not be noticed: " + error.code().message());
  }
  check_disk();
}

void SceneFile::watch_added(std::span<const fs::path> files) {
  for (const fs::path& file : files) {
    if (std::error_code ignored; exists(file, ignored)) added_files_.insert(file);  // Temporary ones are gone.
  }
  watch(stamps_);
}

void SceneFile::check_disk() {
  when_idle([this] {
    const auto job = [this, known = stamps_]() -> Task {
      return [this, known, now = current_stamps(known)] {
        if (now == known || stamps_ != known) return;
        stamps_ = now;
        const bool are_all_added = std::ranges::all_of(now, [&](const auto& entry) {
          return entry.second == known.at(entry.first) || added_files_.contains(entry.first);
        });
        // The scene's own file may not name these yet, so reloading it would drop them.
        if (are_all_added && (is_untitled_ || deps_.document.is_modified()))
          return reread("What changed on disk", [](Scene& /*scene*/, LoadOptions& /*options*/) {}, true);
        on_disk_changed();
      };
    };
    begin("", job, [this](const std::exception_ptr& error) { deps_.notices.add_failure("Not reloaded", error); });
  });
}

void SceneFile::on_disk_changed() {
  has_disk_changes_ = true;
  if (!deps_.document.is_modified()) return load_again();
  if (std::exchange(is_asking_to_reload_, true)) return;
  const auto answer = [this](bool reloads) {
    return [this, reloads] {
      is_asking_to_reload_ = false;
      if (reloads) load_again();
    };
  };
  // This question has no default answer, since it can appear while the user is typing.
  deps_.prompts.questions.push_back(
      {"The scene has changed on disk",
       fmt::format("Reloading {} replaces your unsaved edits. Undo brings them back.", name()),
       {{"Reload", answer(true)}, {"Keep my edits", answer(false)}},
       false});
}

std::string SceneFile::name() const {
  return options_.path ? options_.path->filename().string() : is_untitled_ ? "untitled" : "the built-in scene";
}

bool SceneFile::holds_document() const {
  Scene flagged;
  apply_display(options_, flagged.display);
  apply_encoding(options_, flagged.output);
  const bool has_flags = !options_.flags.empty() || options_.debug_view || options_.exposure || options_.tone_curve ||
                         flagged.display != Display() || flagged.output != Output();
  return options_.path && lowercase_extension(*options_.path) == ".json" && !has_flags && !has_disk_changes_ &&
         !deps_.document.is_modified();
}

fs::path SceneFile::sibling(const std::string& extension) const {
  std::error_code ignored;
  return absolute(options_.path.value_or(is_untitled_ ? "untitled" : "default"), ignored).replace_extension(extension);
}

void SceneFile::begin(std::string activity, std::function<Task()> job, const BackgroundWorker::OnFailure& on_failure) {
  is_busy_ = true;
  activity_ = std::move(activity);
  const auto end_with = [this](const Task& last) {
    is_busy_ = is_saving_ = false;
    activity_.clear();
    last();
    while (!is_busy_ && !waiting_.empty()) {
      const Task next = std::move(waiting_.front());
      waiting_.pop_front();
      next();
    }
  };
  deps_.worker.run([end_with, job = std::move(job)]() -> Task { return [end_with, last = job()] { end_with(last); }; },
                   [=](const std::exception_ptr& error) { end_with([&] { on_failure(error); }); });
}

void SceneFile::when_idle(Task task) {
  if (is_busy_) return waiting_.push_back(std::move(task));
  task();
}

}  // namespace twinray::viewer
