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

// These read `scene`, a snapshot of the document, and edit the document itself.
void draw_object_page(UiContext& ui, const Scene& scene);
void draw_camera_page(UiContext& ui, const Scene& scene);

/// Draws the active node's material, and the choice of its model's variants.
void draw_material_section(UiContext& ui, const Scene& scene);

/// Draws the menu of material presets, once UiContext::wants_preset_menu has opened it.
void draw_preset_menu(UiContext& ui);

}  // namespace twinray::viewer
