#pragma once

#include "app/viewer/edit/navigation.h"
#include "app/viewer/workspace/workspace.h"

// The actions behind keys, menus and buttons. Each edit is one undo step. The actions on the selection require that
// there is one.

namespace twinray::viewer {

/// Adds a node at the pivot of the view, at a size that suits the view, and selects it.
void add_node(Workspace& workspace, const Node& node);

void duplicate_selection(Workspace& workspace);
void delete_selection(Workspace& workspace);
void group_selection(Workspace& workspace);
void ungroup_selection(Workspace& workspace);
void make_selection_unique(Workspace& workspace);
void drop_selection_to_ground(Workspace& workspace);
void reparent_node(Workspace& workspace, const NodePath& path, const NodePath& parent);

/// Adds a softbox that is aimed at the selection, or else at the whole scene, and selects it.
void add_softbox_for_selection(Workspace& workspace);

/// Focuses the camera that was last chosen on the middle of the selection.
void focus_on_selection(Workspace& workspace);

void select_parent(Workspace& workspace);
void toggle_visibility(Workspace& workspace, NodeId id);

/// Asks what a file that was dropped on the window is for, unless it can only be opened.
void take_dropped_file(Workspace& workspace, const std::filesystem::path& path);

void frame_selection(Workspace& workspace);
void frame_everything(Workspace& workspace);
void view_from(Workspace& workspace, Side side);

/// Cycles through the scene camera and the named cameras.
void view_next_camera(Workspace& workspace);

/// Applies an edit to one field of the camera that was last chosen. A free view takes the new value too and keeps its
/// position, unless the field is `position`, `look_at` or `up`, which returns the view to that camera.
void edit_camera(Workspace& workspace, const std::string& label, NamedCamera edited, std::string_view field);

/// Applies an edit to one field of the environment. An image and a sky exclude each other, so setting one puts the
/// other aside, and clearing it restores the other.
void edit_environment(Workspace& workspace, const std::string& label, Environment edited, std::string_view field);

/// Makes the view the camera that the scene is saved and rendered with. It is refused if that would drop an animation.
void set_camera_to_view(Workspace& workspace);
void add_view_to_cameras(Workspace& workspace);

void switch_device(Workspace& workspace);

/// Changes the exposure by half a stop for each step.
void step_exposure(Workspace& workspace, int steps);

void step_frame(Workspace& workspace, int steps);

}  // namespace twinray::viewer
