#include "app/viewer/edit/document.h"

#include <algorithm>
#include <utility>

namespace twinray::viewer {

Document::ChangeOfSelected Document::of_active(Change change) {
  return [change = std::move(change)](Scene& scene, NodePaths& selected) {
    const NodePath before = selected.empty() ? NodePath() : selected.back();
    NodePath active = before;
    change(scene, active);
    if (active != before) selected = {active};
  };
}

Document::Document(Scene scene)
    : current_{.scene = std::make_shared<const Scene>(std::move(scene))}, saved_(version()) {}

bool Document::is_selected(const NodePath& path) const { return std::ranges::count(selected(), path) > 0; }

void Document::select_all(NodePaths paths) {
  std::erase_if(paths, [&](const NodePath& path) { return !is_valid_path(scene(), path); });
  current_.selected = std::move(paths);
}

void Document::toggle(const NodePath& path) {
  if (std::erase(current_.selected, path) == 0 && is_valid_path(scene(), path)) current_.selected.push_back(path);
}

void Document::set_time(float seconds) {
  if (seconds == scene().time()) return;
  Scene posed = scene();
  posed.set_time(seconds);
  current_.scene = std::make_shared<const Scene>(std::move(posed));
  close_step();
  last_action_ = "Time";
}

void Document::edit_selected(const std::string& label, const ChangeOfSelected& change) {
  Scene edited = scene();
  NodePaths paths = selected();
  change(edited, paths);
  edited.check_settings();

  if (!is_step_open_ || label != current_.label) {
    undo_stack_.push_back(std::move(current_));
    displaced_redo_stack_ = std::exchange(redo_stack_, {});
  }
  if (undo_stack_.size() > max_steps) undo_stack_.pop_front();
  current_ = {.scene = std::make_shared<const Scene>(std::move(edited)), .label = label};
  select_all(std::move(paths));
  is_step_open_ = true;
  last_action_ = label;
}

void Document::reload(Scene scene) {
  close_step();
  edit("Reload", [&](Scene& edited, NodePath& /*selection*/) { edited = std::move(scene); });
  close_step();
  saved_ = version();
}

void Document::cancel_step() {
  if (!is_step_open_) return;
  undo();
  redo_stack_ = std::exchange(displaced_redo_stack_, {});
}

void Document::step_between(std::deque<Step>& from, std::deque<Step>& to) {
  const float time = scene().time();
  to.push_back(std::exchange(current_, std::move(from.back())));
  from.pop_back();
  set_time(time);
  close_step();
}

void Document::undo() {
  if (!can_undo()) return;
  step_between(undo_stack_, redo_stack_);
  last_action_ = "Undo " + redo_stack_.back().label;
}

void Document::redo() {
  if (!can_redo()) return;
  step_between(redo_stack_, undo_stack_);
  last_action_ = "Redo " + current_.label;
}

}  // namespace twinray::viewer
