#include <fmt/format.h>

#include "app/viewer/workspace/scene_file.h"
#include "base/lowercase.h"
#include "base/read_file.h"
#include "base/write_file.h"
#include "scene/io/save.h"

namespace twinray::viewer {
namespace {

namespace fs = std::filesystem;

/// Saves the scene after backing up any file at the path. Returns the backup's path, or an empty one.
fs::path save_with_backup(const Scene& scene, const fs::path& path, Assets assets) {
  if (!is_regular_file(path)) {
    save_scene(scene, path, assets);
    return {};
  }
  check_writable(path);
  fs::path backup = unused_path(path.string() + ".bak");
  write_file(backup, read_file(path));
  try {
    save_scene(scene, path, assets);
  } catch (const std::exception&) {
    remove(backup);
    throw;
  }
  return backup;
}

}  // namespace

void SceneFile::save(const Task& then) {
  if (!options_.path || lowercase_extension(*options_.path) != ".json") return ask_to_save_as(then);
  const Task overwrite = [this, then] { write(*options_.path, then); };
  if (!has_disk_changes_ && warnings_.empty()) return overwrite();

  const std::string loss = has_disk_changes_ ? "has changes on disk that the viewer has not loaded"
                                             : "holds things that were dropped or approximated in loading";
  deps_.prompts.questions.push_back(
      {"Save over the file?",
       fmt::format("{} {}. The saved scene will lack them.", name(), loss),
       {{"Save as…", [this, then] { ask_to_save_as(then); }}, {"Overwrite", overwrite}, {"Cancel"}}});
}

void SceneFile::ask_to_save_as(const Task& then) {
  deps_.prompts.file_question = {.title = "Save the scene",
                                 .is_for_saving = true,
                                 .suggestion = sibling(".json"),
                                 .extensions = {".json"},
                                 .on_answer = [this, then](const fs::path& path) { write(path, then); }};
}

void SceneFile::ask_to_pack() {
  const auto pack = [this](const fs::path& path) {
    const auto job = [this, path, scene = deps_.document.snapshot()]() -> Task {
      save_with_backup(*scene, path, Assets::packed);
      return [this, path] { deps_.notices.add(Severity::info, "Packed the scene into " + path.filename().string()); };
    };
    when_idle([=, this] {
      is_saving_ = true;
      begin("Packing " + path.filename().string(), job,
            [this](const std::exception_ptr& error) { deps_.notices.add_failure("Not saved", error); });
    });
  };
  deps_.prompts.file_question = {.title = "Save a copy with its models and images",
                                 .is_for_saving = true,
                                 .suggestion = sibling(".packed.json"),
                                 .extensions = {".json"},
                                 .on_answer = pack};
}

void SceneFile::write(const fs::path& path, const Task& then) {
  when_idle([=, this, loads = loads_] {
    if (loads != loads_) return;  // The scene that was meant has been replaced, with the user's consent.
    const FileStamp own =
        was_saved_by_viewer_ && !has_disk_changes_ && stamps_.contains(path) ? stamps_[path] : FileStamp();
    const auto job = [=, this, scene = deps_.document.snapshot(), version = deps_.document.version()]() -> Task {
      // Saving loses a file's comments, layout and includes, so back up any file that the viewer did not write.
      fs::path backup;
      if (FileStamp::of(path) == own) {
        save_scene(*scene, path, Assets::referenced);
      } else {
        backup = save_with_backup(*scene, path, Assets::referenced);
      }
      return [=, this, stamp = FileStamp::of(path)] {
        deps_.document.mark_saved(version);
        FileStamps named = stamps_;  // The saved scene still refers to these files.
        if (options_.path && lowercase_extension(*options_.path) == ".json") named.erase(*options_.path);
        named[path] = stamp;
        options_ = options_for(path);  // The file now has what the flags asked for.
        warnings_.clear();
        has_disk_changes_ = false;
        was_saved_by_viewer_ = true;
        deps_.notices.dismiss_errors();
        const std::string kept = backup.empty() ? "" : "; the file as it was is " + backup.filename().string();
        deps_.notices.add(Severity::info, "Saved " + name() + kept);
        if (then) then();
        watch(named);
      };
    };
    is_saving_ = true;
    begin("Saving " + path.filename().string(), job,
          [this](const std::exception_ptr& error) { deps_.notices.add_failure("Not saved", error); });
  });
}

void SceneFile::confirm_unsaved_edits(const Task& then) {
  const Task try_again = [this, then] { confirm_unsaved_edits(then); };
  if (is_saving_) return when_idle(try_again);
  if (!deps_.document.is_modified()) return then();
  deps_.prompts.questions.push_back(
      {"Save your edits?",
       fmt::format("{} has edits that have not been saved.", name()),
       {{"Save", [this, try_again] { save(try_again); }}, {"Don't save", then}, {"Cancel"}}});
}

}  // namespace twinray::viewer
