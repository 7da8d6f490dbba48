#pragma once

#include "app/viewer/edit/light_outline.h"
#include "app/viewer/edit/scene_queries.h"
#include "app/viewer/ui/common/ui_context.h"

namespace twinray::viewer {

/// Draws the lights, which the render does not show. A click selects one, and a drag on its outline changes it.
class LightTool {
 public:
  /// Lists the lights of a scene that has changed.
  void find_in(const Scene& scene);

  /// Acts on this frame's input. Returns whether that was for the tool.
  bool update(UiContext& ui, const ScreenProjection& projection, bool is_hovered);

  void release() { drag_.reset(); }
  bool is_active() const { return drag_.has_value(); }

 private:
  struct Drag {
    Snapshot before;
    NodePath path;
    LightPart part;
    ScreenProjection projection;
    Vec2 start, latest;
  };

  bool update_markers(Document& document, const ScreenProjection& projection, bool is_hovered) const;

  /// Draws a light's outline, and returns the part that is under the cursor.
  std::optional<LightPart> draw_outline(const Document& document, const NodePath& path,
                                        const ScreenProjection& projection, bool is_hovered) const;

  void follow_cursor(UiContext& ui);

  std::vector<LightMarker> markers_;
  std::optional<Drag> drag_;
};

}  // namespace twinray::viewer
