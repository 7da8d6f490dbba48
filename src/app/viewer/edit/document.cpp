#include "app/viewer/edit/document.h"

#include <utility>

namespace twinray::viewer {

Document::Document(Scene scene)
    : current_{.scene = std::make_shared<const Scene>(std::move(scene))}, saved_(current_.scene) {}

void Document::select(NodePath path) {
  current_.selection = is_valid_path(scene(), path) ? std::move(path) : NodePath();
}

void Document::edit(const std::string& label, const Change& change) {
  Scene edited = scene();
  NodePath selected = selection();
  change(edited, selected);
  edited.check_settings();

  if (!is_step_open_ || label != current_.label) undo_stack_.push_back(std::move(current_));
  if (undo_stack_.size() > max_steps) undo_stack_.pop_front();
  redo_stack_.clear();
  current_ = {.scene = std::make_shared<const Scene>(std::move(edited)), .label = label};
  select(std::move(selected));
  is_step_open_ = true;
  last_action_ = label;
}

void Document::reload(Scene scene) {
  close_step();
  edit("Reload", [&](Scene& edited, NodePath& /*selection*/) { edited = std::move(scene); });
  close_step();
  saved_ = snapshot();
}

void Document::cancel_step() {
  if (!is_step_open_) return;
  undo();
  redo_stack_.clear();
}

void Document::undo() {
  if (!can_undo()) return;
  close_step();
  last_action_ = "Undo " + current_.label;
  redo_stack_.push_back(std::exchange(current_, std::move(undo_stack_.back())));
  undo_stack_.pop_back();
}

void Document::redo() {
  if (!can_redo()) return;
  undo_stack_.push_back(std::exchange(current_, std::move(redo_stack_.back())));
  redo_stack_.pop_back();
  last_action_ = "Redo " + current_.label;
}

}  // namespace twinray::viewer
