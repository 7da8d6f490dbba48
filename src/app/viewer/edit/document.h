#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "scene/graph/node_path.h"

namespace twinray::viewer {

/// A scene that will never change, and that any thread may therefore read.
using Snapshot = std::shared_ptr<const Scene>;

/// The scene being edited, its selection and its undo history. Each step of the history is a whole snapshot, so undoing
/// restores the exact values. It is not thread-safe.
class Document {
 public:
  using Change = std::function<void(Scene& scene, NodePath& selection)>;

  static constexpr size_t max_steps = 128;

  /// The document starts unmodified, with no history and nothing selected.
  explicit Document(Scene scene = {});

  /// The current scene. The next edit may invalidate the reference.
  const Scene& scene() const { return *current_.scene; }

  /// The current scene as a shared pointer. A copy of it stays valid after edits.
  const Snapshot& snapshot() const { return current_.scene; }

  const NodePath& selection() const { return current_.selection; }

  /// Selects a node. An invalid path clears the selection.
  void select(NodePath path);

  /// Runs `change` on copies of the scene and the selection. The document is unchanged if `change` throws, or if it
  /// leaves the settings invalid, which throws InputError.
  ///
  /// Edits in a row with the same label make one step until close_step(), so that a drag is undone as a whole.
  void edit(const std::string& label, const Change& change);
  void close_step() { is_step_open_ = false; }

  /// Undoes the open step, if there is one, and leaves nothing to redo.
  void cancel_step();

  /// Replaces the scene with one loaded from disk, as an undoable step. The document then counts as unmodified.
  void reload(Scene scene);

  bool can_undo() const { return !undo_stack_.empty(); }
  bool can_redo() const { return !redo_stack_.empty(); }
  void undo();
  void redo();

  /// The label of the last change, such as "Move lamp" or "Undo Move lamp".
  const std::string& last_action() const { return last_action_; }

  bool is_modified() const { return current_.scene != saved_; }
  void mark_saved(Snapshot saved) { saved_ = std::move(saved); }

 private:
  struct Step {
    Snapshot scene;
    NodePath selection;
    std::string label;  ///< The label of the edit that led to this step.
  };

  std::deque<Step> undo_stack_;
  Step current_;
  std::deque<Step> redo_stack_;  ///< The next step to redo is at the back.
  bool is_step_open_ = false;
  Snapshot saved_;
  std::string last_action_ = "Open";
};

}  // namespace twinray::viewer
