#include "app/viewer/ui/panels/file_picker.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/panels/dialogs.h"
#include "base/error.h"
#include "base/lowercase.h"

namespace twinray::viewer {

namespace fs = std::filesystem;

void FilePicker::draw(UiContext& ui) {
  Prompts& prompts = ui.workspace.prompts;
  const FileQuestion& question = prompts.file_question.value();
  if (!std::exchange(is_open_, true)) {
    folder_.clear();
    enter(question.is_for_saving ? question.suggestion.parent_path() : question.suggestion, question);
    name_ = question.is_for_saving ? question.suggestion.filename().string() : "";
  }

  std::optional<fs::path> chosen;
  dialog("file", question.title, scaled(640), [&] {
    draw_location(question);
    bool is_accepted = draw_entries() || ui.input.was_enter_pressed();

    ImGui::SetNextItemWidth(-FLT_MIN);
    if (must_focus_ && !ImGui::IsWindowAppearing() && !ImGui::IsAnyMouseDown()) {
      ImGui::SetKeyboardFocusHere();
      must_focus_ = false;
    }
    if (ImGui::InputTextWithHint("##name", "A name, or a path", &name_, ImGuiInputTextFlags_AutoSelectAll))
      problem_.clear();
    wrapped_text(problem_.empty() ? fmt::to_string(fmt::join(question.extensions, "  ")) : problem_,
                 problem_.empty() ? color::faint_text : color::error);

    const std::optional<size_t> answer = answer_buttons({question.is_for_saving ? "Save" : "Open", "Cancel"}, true);
    if (is_accepted || answer == 0U) chosen = accept_name(question);
    is_open_ = !chosen && answer != 1U && !ui.input.was_pressed(GLFW_KEY_ESCAPE);
    return is_open_;
  });
  if (chosen) {
    prompts.answer_with_file(*chosen);
  } else if (!is_open_) {
    prompts.file_question.reset();
  }
}

void FilePicker::enter(const fs::path& folder, const FileQuestion& question) {
  must_focus_ = true;
  problem_.clear();
  try {
    entries_ = list_folder(folder, question.extensions);
    folder_ = folder;
  } catch (const InputError& error) {
    problem_ = error.what();
    if (folder_.empty()) entries_.clear();
  }
}

void FilePicker::draw_location(const FileQuestion& question) {
  if (button(icon::up, false, scaled(30))) enter(folder_.parent_path(), question);
  tooltip("The folder above");
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  if (button(icon::home, false, scaled(30))) enter(resolve_typed(folder_, "~"), question);
  tooltip("Your home folder");
  ImGui::SameLine();
  paint_text(Vec2(ImGui::GetCursorScreenPos()) + scaled(2, 4), folder_.string(), color::quiet_text,
             ImGui::GetContentRegionAvail().x);
  ImGui::NewLine();
}

bool FilePicker::draw_entries() {
  const float row_height = scaled(24);
  const float height = clamp(ImGui::GetIO().DisplaySize.y - scaled(220), 2 * row_height, 13 * row_height);
  bool is_double_clicked = false;
  ImGui::PushID(folder_.c_str());  // Each folder has its own scroll position.
  ImGui::PushStyleColor(ImGuiCol_ChildBg, color::bar);
  ImGui::BeginChild("entries", {0, height});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, Vec2(0));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()), row_height);
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const FolderEntry& entry = entries_[row];
      const Vec2 corner = Vec2(ImGui::GetCursorScreenPos()) + scaled(8, 4);
      const float width = ImGui::GetContentRegionAvail().x - scaled(18);
      ImGui::PushID(row);
      if (ImGui::Selectable("##entry", entry.name == name_, ImGuiSelectableFlags_AllowDoubleClick, {0, row_height})) {
        is_double_clicked = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        if (!is_double_clicked) name_ = entry.name;
      }
      ImGui::PopID();
      const std::string size = entry.is_folder ? "" : format_bytes(entry.size);
      paint_text(corner, entry.is_folder ? icon::folder : icon::file,
                 entry.is_folder ? color::warning : color::quiet_text);
      paint_text(corner + scaled(24, 0), entry.name, color::text, width - scaled(110));
      paint_text(corner + Vec2(width - text_size(size).x, 0), size,
                 entry.name == name_ ? color::text : color::quiet_text);
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  ImGui::PopStyleColor();
  ImGui::PopID();
  return is_double_clicked;
}

std::optional<fs::path> FilePicker::accept_name(const FileQuestion& question) {
  must_focus_ = true;
  fs::path path = resolve_typed(folder_, name_);
  std::error_code ignored;
  if (is_directory(path, ignored)) {
    enter(path, question);
    name_ = question.is_for_saving ? question.suggestion.filename().string() : "";
  } else if (!exists(question.is_for_saving ? path.parent_path() : path, ignored)) {
    problem_ = question.is_for_saving ? "There is no folder " + path.parent_path().string()
                                      : "There is no file " + path.string();
  } else if (question.is_for_saving && path.has_extension() &&
             std::ranges::count(question.extensions, lowercase_extension(path)) == 0) {
    problem_ = fmt::format("The name must end with one of {}", fmt::join(question.extensions, ", "));
  } else {
    return path;
  }
  return std::nullopt;
}

}  // namespace twinray::viewer
