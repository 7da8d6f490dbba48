#pragma once

#include "app/viewer/edit/projection.h"
#include "app/viewer/ui/ui_context.h"

namespace twinray::viewer {

/// The panel with the properties of the selection and of the scene.
class Inspector {
 public:
  void draw(UiContext& ui, const Rectangle& area);

 private:
  enum class Page : uint8_t { object, camera, world, render, paths, log };

  Page page_ = Page::object;  ///< Never `paths`, which shows in its place while the desk traces pixels.
  NodePath selection_;
};

/// The page for the selected node. It reads a snapshot of the document, and edits the document itself.
void draw_object_page(Workspace& workspace, const Scene& scene);

}  // namespace twinray::viewer
