#pragma once

#include <string>

namespace twinray::io {

/// Returns a JSON Schema (draft 7) of scene.json, made from the same field lists as the reader.
std::string scene_schema();

}  // namespace twinray::io
