#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "scene/graph/node_path.h"

namespace twinray::viewer {

/// A scene that will never change, and that any thread may therefore read.
using Snapshot = std::shared_ptr<const Scene>;

/// The scene being edited, its selection and its history. Each step of the history is a whole snapshot, so undoing
/// brings back the very values that were there. For one thread.
class Document {
 public:
  static constexpr size_t most_steps = 128;

  /// Unmodified, with no history and nothing selected.
  explicit Document(Scene scene = {});

  /// An edit ends the life of the former; the latter may be kept.
  const Scene& scene() const { return *present_.scene; }
  const Snapshot& snapshot() const { return present_.scene; }

  const NodePath& selection() const { return present_.selection; }

  /// A path that leads nowhere selects nothing.
  void select(NodePath path);

  /// Lets `change` work on copies of the scene and the selection. If it throws, or leaves the settings invalid, which
  /// throws InputError, the document is as it was.
  ///
  /// Edits in a row with the same label make one step until close_step(), so that a drag is undone as a whole.
  using Change = std::function<void(Scene& scene, NodePath& selection)>;
  void edit(const std::string& label, const Change& change);
  void close_step() { is_step_open_ = false; }

  /// Takes back the open step, if there is one, and leaves nothing to redo.
  void cancel_step();

  /// Takes the scene as it now is on disk, as one more step, after which the document is unmodified.
  void reload(Scene scene);

  bool can_undo() const { return !past_.empty(); }
  bool can_redo() const { return !future_.empty(); }
  void undo();
  void redo();

  /// What made the scene as it is now, such as "Move lamp" or "Undo Move lamp".
  const std::string& last_action() const { return last_action_; }

  bool is_modified() const { return present_.scene != saved_; }
  void mark_saved(Snapshot saved) { saved_ = std::move(saved); }

 private:
  struct Step {
    Snapshot scene;
    NodePath selection;
    std::string label;  ///< Of the edit that led to it.
  };

  std::deque<Step> past_;
  Step present_;
  std::deque<Step> future_;  ///< The next is last.
  bool is_step_open_ = false;
  Snapshot saved_;
  std::string last_action_ = "Open";
};

}  // namespace twinray::viewer
