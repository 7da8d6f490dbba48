#pragma once

#include "scene/elements/mesh.h"
#include "scene/io/formats/json/asset_folder.h"
#include "scene/io/formats/json/text.h"

namespace twinray::io::json {

/// Whether the mesh is small enough to be readable inside scene.json, and has no NaN or infinity, which JSON lacks.
bool fits_inline(const Mesh& mesh);

/// Returns the mesh's text as a node's "shape". The mesh must fit inline.
std::string mesh_shape_text(const Mesh& mesh);

/// Returns the mesh's text as a member of "meshes": its arrays if they fit inline, or else the name of a PLY file,
/// which is stored in the asset folder if need be.
std::string mesh_definition_text(const Mesh& mesh, const AssetFolder& asset_folder);

}  // namespace twinray::io::json
