#pragma once

#include "app/viewer/edit/navigation.h"
#include "app/viewer/workspace/workspace.h"

// What a key, a menu or a button does. An edit is one step of the history. Those that name the selection need one.

namespace twinray::viewer {

/// At the pivot of the view, and at a size that suits it. The new node is selected.
void add_node(Workspace& workspace, const Node& node);

void duplicate_selection(Workspace& workspace);
void delete_selection(Workspace& workspace);
void select_parent(Workspace& workspace);
void toggle_visibility(Workspace& workspace, NodeId id);

void frame_selection(Workspace& workspace);
void frame_everything(Workspace& workspace);
void view_from(Workspace& workspace, Side side);

/// The scene's own, and then its named ones in turn.
void view_next_camera(Workspace& workspace);

/// For a new value of one field of the camera that was last chosen. A free view keeps its framing and takes the value
/// too, unless that is a part of the framing.
void edit_camera(Workspace& workspace, const std::string& label, NamedCamera edited, std::string_view field);

/// An image and a sky exclude each other, so the one that `field` names takes the other's place, and gives it back when
/// it goes.
void edit_environment(Workspace& workspace, const std::string& label, Environment edited, std::string_view field);

/// Makes the view the camera that the scene is saved and rendered with. It is refused if that would drop an animation.
void set_camera_to_view(Workspace& workspace);
void add_view_to_cameras(Workspace& workspace);

void switch_device(Workspace& workspace);

/// By halves of a stop.
void step_exposure(Workspace& workspace, int steps);

void step_frame(Workspace& workspace, int steps);

}  // namespace twinray::viewer
