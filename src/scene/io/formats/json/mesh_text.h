#pragma once

#include "scene/elements/mesh.h"
#include "scene/io/formats/json/text.h"
#include "scene/io/importer/side_files.h"

namespace twinray::io::json {

/// Whether it is short enough to read, and has no number that JSON lacks.
bool fits_inline(const Mesh& mesh);

/// As a node's "shape". The mesh must fit inline.
std::string mesh_shape_text(const Mesh& mesh);

/// As a member of "meshes": the arrays if they fit inline, or else the name of the side file that now holds them.
std::string mesh_definition_text(const Mesh& mesh, const SideFiles& side_files);

}  // namespace twinray::io::json
