#include "app/cli/selftest_scenes.h"

#include <map>
#include <sstream>

#include "embedded/selftest_cloud.h"
#include "embedded/selftest_detail.h"
#include "embedded/selftest_furnace.h"
#include "embedded/selftest_glowing_room.h"
#include "embedded/selftest_lamps.h"
#include "embedded/selftest_motion.h"
#include "embedded/selftest_pins.h"
#include "embedded/selftest_product.h"
#include "embedded/selftest_showcase.h"
#include "scene/io/load.h"

namespace twinray::cli {

std::vector<SelftestScene> selftest_scenes() {
  // A comment in each scene file derives its known answer.
  const std::map<std::string, std::pair<std::string_view, std::optional<Rgb>>> known{
      {"furnace", {embedded::selftest_furnace, Rgb(0.8f, 0.5f, 0.2f) * Rgb(1, 2, 3)}},
      {"glowing-room", {embedded::selftest_glowing_room, Rgb(1.875f, 1.328125f, 1)}},
      {"lamps", {embedded::selftest_lamps, Rgb(1 / pi, 0.8f / pi, 0.096f)}},
      {"cloud", {embedded::selftest_cloud, Rgb(1, 0.5f, 2)}},
      {"motion", {embedded::selftest_motion, std::nullopt}},
      {"product", {embedded::selftest_product, std::nullopt}},
      {"detail", {embedded::selftest_detail, std::nullopt}},
      {"showcase", {embedded::selftest_showcase, std::nullopt}}};

  std::vector<SelftestScene> scenes;
  std::istringstream pins{std::string(embedded::selftest_pins)};
  RenderSettings size;
  std::filesystem::path path;
  for (std::string hash; pins >> hash >> size.width >> size.height >> size.spp >> path;) {
    const auto& [text, answer] = known.at(path.stem());
    Scene scene = load_scene_json(text, path).scene;
    scene.settings.width = size.width;
    scene.settings.height = size.height;
    scene.settings.spp = size.spp;
    scenes.push_back({path.stem(), std::move(scene), hash, answer});
  }
  return scenes;
}

}  // namespace twinray::cli
