#pragma once

#include "scene/io/formats/obj/library.h"
#include "scene/io/importer/importer.h"

namespace twinray::io {

/// What a material needs to know of the model that has it.
struct Wearer {
  bool has_vertex_colors;
  Bounds bounds;
  bool is_all_invisible;  ///< Which nobody means: its exporter wrote transparency in place of opacity.
};

/// Whether the material has a "d" of 0.
bool is_invisible(const MaterialLibrary& library, const std::string& name);

/// One that the library does not have is a default material of that name.
MaterialId add_mtl_material(const MaterialLibrary& library, const std::string& name, const Wearer& wearer,
                            Importer& importer);

/// Settles what only its decoded images can tell: whether a "bump" is a normal map, as exporters write those too, and
/// whether the colour map has an alpha to cut the surface out by.
Material fitted_to_its_images(Material material, Warnings& warnings);

}  // namespace twinray::io
