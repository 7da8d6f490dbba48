#pragma once

#include <span>

#include "app/viewer/edit/document.h"

namespace twinray::viewer {

struct MaterialPreset {
  Material material;
  bool keeps_color = false;  ///< It is a finish, which takes its colour and any texture of that from what it replaces.
};

std::span<const MaterialPreset> material_presets();

/// Returns the material that a preset gives to a node.
Material material_for(const Scene& scene, const NodePath& path, const MaterialPreset& preset);

/// Gives some nodes one new material. A finish gets the colour of the last one's.
void apply_preset(Scene& scene, const NodePaths& paths, const MaterialPreset& preset);

/// Returns the material of a node or, if it has none, that of the largest shape below it.
std::optional<MaterialId> main_material_at(const Scene& scene, const NodePath& path);

/// Gives a node a material, which every shape below it then shows. With none, each shape of a model has its own again.
void assign_material(Scene& scene, NodeId id, std::optional<MaterialId> material);

}  // namespace twinray::viewer
