#pragma once

#include <optional>
#include <vector>

#include "scene/graph/scene.h"

namespace twinray::cli {

struct SelftestScene {
  std::string name;
  Scene scene;
  std::string hash;           ///< Pinned.
  std::optional<Rgb> answer;  ///< The image's mean, where a formula gives it.
};

/// Those of assets/selftest, which are built in.
std::vector<SelftestScene> selftest_scenes();

}  // namespace twinray::cli
