#pragma once

#include "app/viewer/ui/common/ui_context.h"
#include "app/viewer/workspace/folder.h"

namespace twinray::viewer {

/// The dialog that answers the workspace's FileQuestion.
class FilePicker {
 public:
  void draw(UiContext& ui);

 private:
  void enter(const std::filesystem::path& folder, const FileQuestion& question);
  void draw_location(const FileQuestion& question, const Preferences& preferences);
  void draw_name(const FileQuestion& question);

  /// Lists the recent files that answer the question, by their whole paths.
  void list_recent(const FileQuestion& question, const Preferences& preferences);

  /// Makes the folder whose name has been typed, and enters it.
  void make_typed_folder(const FileQuestion& question);

  /// Returns whether an entry was double-clicked.
  bool draw_entries();

  /// Enters the folder that the typed name stands for, or returns the file if it is acceptable.
  std::optional<std::filesystem::path> accept_name(const FileQuestion& question);

  bool is_open_ = false;
  bool must_focus_ = false;
  bool shows_recent_ = false;
  std::optional<std::string> name_put_aside_;  ///< The file's name, while that of a new folder is being typed.
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  std::string name_;
  std::string problem_;
};

}  // namespace twinray::viewer
