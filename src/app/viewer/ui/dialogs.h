#pragma once

#include "app/viewer/ui/ui_context.h"
#include "app/viewer/workspace/folder.h"

namespace twinray::viewer {

/// The first question that waits for an answer.
void draw_question(UiContext& ui);

void draw_shortcuts(UiContext& ui);

/// Buttons at the right of a dialog. Returns the one that was clicked.
std::optional<size_t> answer_buttons(const std::vector<std::string_view>& labels, bool has_default);

/// Answers the workspace's file question.
class FilePicker {
 public:
  void draw(UiContext& ui);

 private:
  void enter(const std::filesystem::path& folder, const FileQuestion& question);
  void draw_location(const FileQuestion& question);

  /// Returns whether an entry was double-clicked.
  bool draw_entries();

  /// Goes into the folder that the name stands for, or returns the file if it will do.
  std::optional<std::filesystem::path> accept_name(const FileQuestion& question);

  bool is_open_ = false;
  bool must_focus_ = false;
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  std::string name_;
  std::string problem_;
};

}  // namespace twinray::viewer
