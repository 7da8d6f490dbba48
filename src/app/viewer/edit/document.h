#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "scene/graph/node_path.h"

namespace twinray::viewer {

/// A scene that will never change, and that any thread may therefore read.
using Snapshot = std::shared_ptr<const Scene>;

using NodePaths = std::vector<NodePath>;

/// The scene being edited, its selection and its undo history. Each step of the history is a whole snapshot, so undoing
/// restores the exact values. It is not thread-safe.
class Document {
 public:
  using Change = std::function<void(Scene& scene, NodePath& selection)>;
  using ChangeOfSelected = std::function<void(Scene& scene, NodePaths& selected)>;

  /// Adapts a change that knows only of the active node. If it chooses another, that becomes the whole selection.
  static ChangeOfSelected of_active(Change change);

  static constexpr size_t max_steps = 128;

  /// The document starts unmodified, with no history and nothing selected.
  explicit Document(Scene scene = {});

  /// The current scene. The next edit may invalidate the reference.
  const Scene& scene() const { return *current_.scene; }

  /// The current scene as a shared pointer. A copy of it stays valid after edits.
  const Snapshot& snapshot() const { return current_.scene; }

  /// The selected nodes, in the order in which they were selected.
  const NodePaths& selected() const { return current_.selected; }

  /// The active node, which is the last that was selected. It is empty if there is none.
  NodePath selection() const { return selected().empty() ? NodePath() : selected().back(); }
  bool is_selected(const NodePath& path) const;

  /// These replace the selection. They leave out invalid paths.
  void select(NodePath path) { select_all({std::move(path)}); }
  void select_all(NodePaths paths);

  /// Adds a node to the selection, or takes it out.
  void toggle(const NodePath& path);

  /// Poses the scene at another time. This is no edit: it is not undone, and does not count as a modification.
  void set_time(float seconds);

  /// Identifies the last edit. Unlike snapshot(), it does not change with the time.
  Revision version() const { return current_.version; }

  /// Runs `change` on copies of the scene and the selection. The document is unchanged if `change` throws, or if it
  /// leaves the settings invalid, which throws InputError.
  ///
  /// Edits in a row with the same label make one step until close_step(), so that a drag is undone as a whole.
  void edit_selected(const std::string& label, const ChangeOfSelected& change);
  void edit(const std::string& label, const Change& change) { edit_selected(label, of_active(change)); }
  void close_step() { is_step_open_ = false; }

  /// Undoes the open step, if there is one, as if it had never begun.
  void cancel_step();

  /// Replaces the scene with one loaded from disk, as an undoable step. The document then counts as unmodified.
  void reload(Scene scene);

  /// The label of the edit that undo() would take back.
  const std::string& last_label() const { return current_.label; }

  bool can_undo() const { return !undo_stack_.empty(); }
  bool can_redo() const { return !redo_stack_.empty(); }
  void undo();
  void redo();

  /// The label of the last change, such as "Move lamp" or "Undo Move lamp".
  const std::string& last_action() const { return last_action_; }

  bool is_modified() const { return version() != saved_; }
  void mark_saved(Revision saved) { saved_ = saved; }

 private:
  struct Step {
    Snapshot scene;
    NodePaths selected;
    std::string label;  ///< The label of the edit that led to this step.
    Revision version = next_revision();
  };

  /// Makes the last step of `from` the current one, at the present time, and adds the current one to `to`.
  void step_between(std::deque<Step>& from, std::deque<Step>& to);

  std::deque<Step> undo_stack_;
  Step current_;
  std::deque<Step> redo_stack_;            ///< The next step to redo is at the back.
  std::deque<Step> displaced_redo_stack_;  ///< What could be redone before the last step began.
  bool is_step_open_ = false;
  Revision saved_;
  std::string last_action_ = "Open";
};

}  // namespace twinray::viewer
