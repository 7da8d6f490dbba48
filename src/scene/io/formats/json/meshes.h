#pragma once

#include <map>

#include "scene/io/formats/json/entry.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::json {

/// The members of "meshes", by key. Each is a mesh of its own, since what is shared is intersected in another space.
std::map<std::string_view, SharedMesh> read_meshes(const Entry& table, Importer& importer);

}  // namespace twinray::io::json
