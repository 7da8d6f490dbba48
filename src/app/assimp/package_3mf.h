#pragma once

#include <string>

namespace twinray::assimp {

/// A 3MF package that Assimp can read, and the unit that Assimp would drop.
struct Package3mf {
  std::string bytes;
  float metres = 0;
};

/// Assimp 5.2 reads one model part, and no colour groups, but slicers write a part for each object. This merges the
/// parts, and turns the colour groups into base materials. Throws InputError.
Package3mf simplify_3mf(const char* path);

}  // namespace twinray::assimp
