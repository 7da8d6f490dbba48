#pragma once

#include <string>
#include <vector>

#include "scene/graph/scene.h"

namespace twinray {

/// One appearance of a node: the nodes that lead to it through children and instances, itself last and the root left
/// out. An id alone would not say which instance of a prototype is meant. The empty path stands for no node.
using NodePath = std::vector<NodeId>;

/// Returns the path with `id` appended.
NodePath extended(NodePath path, NodeId id);

/// Returns the nodes directly below a node, in scene order: its instance, then its children.
std::vector<NodeId> nodes_below(const Node& node);

/// Returns, for each node, whether it can be reached from the root without entering one of the `avoided` nodes.
std::vector<bool> find_reachable(const Scene& scene, std::span<const NodeId> avoided = {});

/// Whether the path is not empty, and each of its nodes is still a child or the instance of the one before.
bool is_valid_path(const Scene& scene, const NodePath& path);

/// Returns the parent of the path's last node, which may be the root.
NodeId parent_in(const NodePath& path);

/// Whether the path enters an instance, so that an edit of its last node shows wherever that prototype does.
bool is_shared(const Scene& scene, const NodePath& path);

Affine world_from_parent(const Scene& scene, const NodePath& path);
Affine world_from_node(const Scene& scene, const NodePath& path);

/// Returns the material that a shape at the path is drawn with, or nothing if that is the default.
std::optional<MaterialId> material_at(const Scene& scene, const NodePath& path);

/// Returns what a click on the shape at `hit` selects. The first click selects a whole instance, and each further click
/// a part of the current selection.
NodePath selection_for_click(const Scene& scene, const NodePath& hit, const NodePath& selected);

/// Returns the node's name or, if it has none, a word for what it holds.
std::string label_of(const Scene& scene, NodeId id);

/// Returns the material's name or, if it has none, "material" and its number.
std::string label_of(const Scene& scene, MaterialId id);

}  // namespace twinray
