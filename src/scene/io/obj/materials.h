#pragma once

#include "scene/io/importer.h"
#include "scene/io/obj/library.h"

namespace twinray::io {

/// What a material needs to know of the model that has it.
struct Wearer {
  bool has_vertex_colors;
  Bounds bounds;
};

/// One that the library does not have is a default material of that name.
MaterialId add_mtl_material(const MaterialLibrary& library, const std::string& name, const Wearer& wearer,
                            Importer& importer);

/// Exporters write normal maps as "bump" too. Once the image is decoded, its colour shows which it is.
Material with_relief_told_apart(Material material);

}  // namespace twinray::io
