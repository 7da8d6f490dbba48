#pragma once

#include "scene/io/json_parser/entry.h"

namespace twinray::io::gltf {

bool is_data_uri(const json::Entry& uri);
std::string decode_data_uri(const json::Entry& uri);

/// Returns the URI with its percent escapes decoded, unless the exporter escaped nothing and a file has the literal
/// name.
std::string file_name_of(const json::Entry& uri);

}  // namespace twinray::io::gltf
