#pragma once

#include "app/viewer/edit/navigation.h"
#include "app/viewer/workspace/workspace.h"

// The actions on the view and the cameras. "The camera" is the one that was last chosen.

namespace twinray::viewer {

void frame_selection(Workspace& workspace);
void frame_everything(Workspace& workspace);
void view_from(Workspace& workspace, Side side);

/// Cycles through the scene camera and the named cameras.
void view_next_camera(Workspace& workspace);

/// Says whether navigating moves the camera. Turning that on returns the view to the camera.
void toggle_camera_lock(Workspace& workspace);

/// Edits the camera. A free view takes the new values too and keeps its position, unless the edit is to where the
/// camera stands, which returns the view to it.
void edit_camera(Workspace& workspace, const std::string& label, NamedCamera edited);

/// Focuses the camera on the middle of the selection, or on what is at a point of the image.
void focus_on_selection(Workspace& workspace);
void focus_at(Workspace& workspace, Vec2 point);

/// Makes the view the camera that the scene is saved and rendered with. A camera that has keys gets one more. It is
/// refused if it would drop any other animation.
void set_camera_to_view(Workspace& workspace);
void add_view_to_cameras(Workspace& workspace);

}  // namespace twinray::viewer
