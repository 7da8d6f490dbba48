#pragma once

#include "scene/io/formats/json/entry.h"

namespace twinray::io::gltf {

bool is_data_uri(const json::Entry& uri);
std::string decode_data_uri(const json::Entry& uri);

/// Without its percent escapes, unless the exporter made none and a file has that very name.
std::string file_name_of(const json::Entry& uri);

}  // namespace twinray::io::gltf
