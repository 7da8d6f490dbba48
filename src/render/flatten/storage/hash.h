#pragma once

#include "base/hasher.h"
#include "render/flatten/storage/flat_scene.h"

namespace twinray {

/// Hashes the bytes of all of the scene's arrays, but not its constants.
inline std::string hash_of_arrays(const FlatScene& flat) {
  Hasher hasher;
  kernel::for_each_array([&](const char* /*name*/, const auto& array) { hasher.add(array.span()); }, flat.arrays);
  return hasher.text();
}

}  // namespace twinray
