#pragma once

#include <optional>
#include <vector>

#include "scene/graph/scene.h"

namespace twinray::cli {

struct SelftestScene {
  std::string name;
  Scene scene;
  std::string hash;           ///< The pinned hash of the image.
  std::optional<Rgb> answer;  ///< The image's mean, where a formula gives it.
};

/// Returns the scenes of assets/selftest, which are embedded in the program.
std::vector<SelftestScene> selftest_scenes();

}  // namespace twinray::cli
