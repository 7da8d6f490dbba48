#pragma once

#include <map>

#include "scene/io/importer.h"
#include "scene/io/json/entry.h"

namespace twinray::io::json {

/// The members of "meshes", by key. Each is a mesh of its own, since what is shared is intersected in another space.
std::map<std::string_view, SharedMesh> read_meshes(const Entry& table, Importer& importer);

}  // namespace twinray::io::json
