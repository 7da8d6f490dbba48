#pragma once

#include "app/viewer/edit/presets.h"
#include "app/viewer/workspace/workspace.h"

// The actions on nodes and on the scene, behind keys, menus and buttons. Each edit is one undo step. The actions on the
// selection require that there is one.

namespace twinray::viewer {

/// Names the selection, as in "lamp" or "3 nodes".
std::string selection_label(const Workspace& workspace);

/// Returns the AABB of the selection or, if there is none, of the whole scene.
Bounds selection_bounds(const Workspace& workspace);

/// Adds a node at the pivot of the view, at a size that suits the view, and selects it.
void add_node(Workspace& workspace, const Node& node);

void duplicate_selection(Workspace& workspace);
void delete_selection(Workspace& workspace);
void group_selection(Workspace& workspace);
void ungroup_selection(Workspace& workspace);
void make_selection_unique(Workspace& workspace);
void drop_selection_to_ground(Workspace& workspace);
void apply_preset_to_selection(Workspace& workspace, const MaterialPreset& preset);

/// Makes a node a child of another, or of the root. If it is selected, the rest of the selection goes with it.
void reparent_node(Workspace& workspace, const NodePath& path, const NodePath& parent);

/// Adds a softbox that is aimed at the selection, or else at the whole scene, and selects it.
void add_softbox_for_selection(Workspace& workspace);

void put_scene_on_white(Workspace& workspace);

/// Shows the next material variant of the selected model, or else of the first in the scene that has any.
void show_next_variant(Workspace& workspace);

void select_parent(Workspace& workspace);
void select_everything(Workspace& workspace);

/// Hides the nodes, or shows them if the last is hidden.
void toggle_visibility(Workspace& workspace, const NodePaths& paths);

/// Asks what a file that was dropped on the window is for, unless it can only be opened.
void take_dropped_file(Workspace& workspace, const std::filesystem::path& path);

/// Applies an edit to one field of the environment. An image and a sky exclude each other, so setting one puts the
/// other aside, and clearing it restores the other.
void edit_environment(Workspace& workspace, const std::string& label, Environment edited, std::string_view field);

void switch_device(Workspace& workspace);

/// Changes the exposure by half a stop for each step.
void step_exposure(Workspace& workspace, int steps);

}  // namespace twinray::viewer
