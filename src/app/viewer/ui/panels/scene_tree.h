#pragma once

#include <set>

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// The panel that lists the nodes. Only the rows in sight are drawn, so that a scene may have any number.
class SceneTree {
 public:
  void draw(UiContext& ui, const Rectangle& area);

 private:
  /// Expands the ancestors of a node that was selected elsewhere, and scrolls to it.
  void follow_selection(const NodePath& selection);

  void list_rows(const Scene& scene);
  void draw_rows(UiContext& ui);

  /// Selects a row; with Ctrl as well as the others, and with Shift all from the active one to it.
  void select_row(Document& document, const NodePath& path);
  void draw_row(UiContext& ui, const Scene& scene, const NodePath& path);

  uint64_t scenes_opened_ = 0;
  std::string search_;
  std::set<NodePath> open_;
  NodePath selection_;
  bool must_scroll_ = false;

  std::vector<NodePath> rows_;
  Revision listed_ = 0;  ///< The revision of the nodes that `rows_` lists. Setting it to 0 forces a new listing.
};

}  // namespace twinray::viewer
