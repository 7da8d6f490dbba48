#pragma once

#include <string>
#include <vector>

#include "scene/graph/scene.h"

namespace twinray {

/// One appearance of a node: the nodes that lead to it through children and instances, itself last and the root left
/// out. An id alone would not say which instance of a prototype is meant. The empty path stands for no node.
using NodePath = std::vector<NodeId>;

NodePath extended(NodePath path, NodeId id);

/// What lies directly below a node, in scene order: its instance, then its children.
std::vector<NodeId> nodes_below(const Node& node);

/// For each node, whether the root leads to it without entering one of those.
std::vector<bool> find_reachable(const Scene& scene, std::span<const NodeId> avoided = {});

/// Whether each node is still below the one before.
bool leads_somewhere(const Scene& scene, const NodePath& path);

/// The node before the last, or the root.
NodeId parent_in(const NodePath& path);

/// Whether the path enters an instance, so that an edit of its last node shows wherever that prototype does.
bool is_shared(const Scene& scene, const NodePath& path);

Affine world_from_parent(const Scene& scene, const NodePath& path);
Affine world_from_node(const Scene& scene, const NodePath& path);

/// The material that a shape at the path is drawn with, unless that is the default.
std::optional<MaterialId> material_at(const Scene& scene, const NodePath& path);

/// What a click on the shape at `hit` selects. The first takes a whole instance, and each further one a part of that.
NodePath selection_for_click(const Scene& scene, const NodePath& hit, const NodePath& selected);

/// Its name, or else a word for what it holds.
std::string label_of(const Scene& scene, NodeId id);
std::string label_of(const Scene& scene, MaterialId id);

}  // namespace twinray
