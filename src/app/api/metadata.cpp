#include "app/api/metadata.h"

#include <fmt/format.h>

namespace twinray {

ImageMetadata metadata_of(const Progress& progress, const RenderSettings& settings) {
  return {{"software", "Twinray " TWINRAY_VERSION},
          {"twinray:partial", progress.is_complete() ? "false" : "true"},
          {"twinray:spp", std::to_string(progress.complete_spp)},
          {"twinray:max_bounces", std::to_string(settings.max_bounces)},
          {"twinray:firefly_clamp", settings.firefly_clamp > 0 ? fmt::to_string(settings.firefly_clamp) : "none"},
          {"twinray:seed", std::to_string(settings.seed)}};
}

}  // namespace twinray
