#include "app/viewer/edit/document.h"

#include <utility>

namespace twinray::viewer {

Document::Document(Scene scene)
    : present_{.scene = std::make_shared<const Scene>(std::move(scene))}, saved_(present_.scene) {}

void Document::select(NodePath path) {
  present_.selection = is_valid_path(scene(), path) ? std::move(path) : NodePath();
}

void Document::edit(const std::string& label, const Change& change) {
  Scene edited = scene();
  NodePath selected = selection();
  change(edited, selected);
  edited.check_settings();

  if (!is_step_open_ || label != present_.label) past_.push_back(std::move(present_));
  if (past_.size() > most_steps) past_.pop_front();
  future_.clear();
  present_ = {.scene = std::make_shared<const Scene>(std::move(edited)), .label = label};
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
  future_.clear();
}

void Document::undo() {
  if (!can_undo()) return;
  close_step();
  last_action_ = "Undo " + present_.label;
  future_.push_back(std::exchange(present_, std::move(past_.back())));
  past_.pop_back();
}

void Document::redo() {
  if (!can_redo()) return;
  past_.push_back(std::exchange(present_, std::move(future_.back())));
  future_.pop_back();
  last_action_ = "Redo " + present_.label;
}

}  // namespace twinray::viewer
