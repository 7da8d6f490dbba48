#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// The panel with the properties of the selection and of the scene.
class Inspector {
 public:
  void draw(UiContext& ui, const Rectangle& area);

 private:
  enum class Page : uint8_t { object, camera, world, render, paths, log };

  /// It is never `paths`, which is shown in its place while UiContext::traces_pixels is set.
  Page page_ = Page::object;
  NodePath selection_;
};

/// Draws the page for the selected node. It reads `scene`, a snapshot of the document, and edits the document itself.
void draw_object_page(Workspace& workspace, const Scene& scene);

}  // namespace twinray::viewer
