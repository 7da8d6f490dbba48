#pragma once

#include <map>

#include "scene/io/importer/importer.h"
#include "scene/io/json_parser/entry.h"

namespace twinray::io::json {

/// Reads the members of "meshes", by key. Each is a mesh of its own even if two name one file, because a shared mesh is
/// intersected in object space, and so renders to other bits.
std::map<std::string_view, SharedMesh> read_meshes(const Entry& table, Importer& importer);

}  // namespace twinray::io::json
