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
    name_put_aside_.reset();
    enter(question.is_for_saving ? question.suggestion.parent_path() : question.suggestion, question);
    name_ = question.is_for_saving ? question.suggestion.filename().string() : "";
  }

  const std::string_view verb = !question.is_for_saving ? "Open" : (question.confirms_replacing ? "Save" : "Choose");
  std::optional<fs::path> chosen;
  dialog("file", question.title, scaled(640), [&] {
    draw_location(question, ui.workspace.preferences);
    bool is_accepted = draw_entries() || ui.input.was_enter_pressed();

    draw_name(question);

    const std::optional<size_t> answer = answer_buttons({name_put_aside_ ? "Create" : verb, "Cancel"}, true);
    is_accepted = is_accepted || answer == 0U;
    const bool is_cancelled = answer == 1U || ui.input.was_pressed(GLFW_KEY_ESCAPE);
    if (name_put_aside_) {
      if (is_accepted) make_typed_folder(question);
      if (is_cancelled) name_ = *std::exchange(name_put_aside_, std::nullopt);
      return true;
    }
    if (is_accepted) chosen = accept_name(question);
    is_open_ = !chosen && !is_cancelled;
    return is_open_;
  });
  if (chosen) {
    const bool lacks_extension = question.is_for_saving && !chosen->has_extension();
    ui.workspace.preferences.add_recent_file(chosen->native() + (lacks_extension ? question.extensions.front() : ""));
    prompts.answer_with_file(*chosen);
  } else if (!is_open_) {
    prompts.file_question.reset();
  }
}

void FilePicker::draw_name(const FileQuestion& question) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (must_focus_ && !ImGui::IsWindowAppearing() && !ImGui::IsAnyMouseDown()) {
    ImGui::SetKeyboardFocusHere();
    must_focus_ = false;
  }
  if (ImGui::InputTextWithHint("##name", name_put_aside_ ? "The name of the new folder" : "A name, or a path", &name_,
                               ImGuiInputTextFlags_AutoSelectAll))
    problem_.clear();
  wrapped_text(problem_.empty() ? fmt::to_string(fmt::join(question.extensions, "  ")) : problem_,
               problem_.empty() ? color::faint_text : color::error);
}

void FilePicker::enter(const fs::path& folder, const FileQuestion& question) {
  must_focus_ = true;
  shows_recent_ = false;
  problem_.clear();
  try {
    entries_ = list_folder(folder, question.extensions);
    folder_ = folder;
  } catch (const InputError& error) {
    problem_ = error.what();
    if (folder_.empty()) entries_.clear();
  }
}

void FilePicker::list_recent(const FileQuestion& question, const Preferences& preferences) {
  shows_recent_ = must_focus_ = true;
  entries_.clear();
  for (const fs::path& path : preferences.recent_files()) {
    std::error_code missing;
    const uintmax_t size = file_size(path, missing);
    if (!missing && std::ranges::count(question.extensions, lowercase_extension(path)) > 0)
      entries_.push_back({path, false, size});
  }
}

void FilePicker::make_typed_folder(const FileQuestion& question) try {
  must_focus_ = true;
  const fs::path folder = resolve_typed(folder_, name_);
  make_folder(folder);
  enter(folder, question);
  name_ = std::exchange(name_put_aside_, std::nullopt).value();
} catch (const OutputError& error) {
  problem_ = error.what();
}

void FilePicker::draw_location(const FileQuestion& question, const Preferences& preferences) {
  if (button(icon::up, false, scaled(30))) enter(folder_.parent_path(), question);
  tooltip("The folder above");
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  if (button(icon::home, false, scaled(30))) enter(resolve_typed(folder_, "~"), question);
  tooltip("Your home folder");
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  if (button("Recent", shows_recent_)) shows_recent_ ? enter(folder_, question) : list_recent(question, preferences);
  ImGui::SameLine();
  const float button_width = scaled(92);
  paint_text(Vec2(ImGui::GetCursorScreenPos()) + scaled(2, 4), shows_recent_ ? "Recent files" : folder_.string(),
             color::quiet_text, ImGui::GetContentRegionAvail().x - button_width - scaled(8));
  ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - button_width);
  if (button("New folder", name_put_aside_.has_value(), button_width) && !name_put_aside_) {
    name_put_aside_ = std::exchange(name_, "");
    enter(folder_, question);
  }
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
      const fs::path path = entry.name;
      const Vec2 name_end = corner + scaled(36, 0) + Vec2(text_size(path.filename().string()).x, 0);
      paint_text(corner + scaled(24, 0), path.filename().string(), color::text, width - scaled(110));
      if (const float room = corner.x + width - scaled(86) - name_end.x; room > 0)
        paint_text(name_end, path.parent_path().string(), color::quiet_text, room);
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
