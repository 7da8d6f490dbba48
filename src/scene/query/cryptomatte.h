#pragma once
// The names and ids of the Cryptomatte passes.

#include <string>
#include <vector>

#include "scene/graph/scene.h"

namespace twinray {

/// The names by which a compositor picks things. Things that have the same name share a matte.
struct MatteNames {
  std::vector<std::string> objects;    ///< For each shape in scene order: "instance/shape", or just the shape's name.
  std::vector<std::string> materials;  ///< For the default material, and then for the scene's.
};

MatteNames matte_names_of(const Scene& scene);

/// Returns the bits of the float that stands for a name, by the specification's MurmurHash3_32 and uint32_to_float32.
uint32_t matte_id_of(std::string_view name);

}  // namespace twinray
