#include "app/session/output/metadata.h"

#include <fmt/format.h>

#include "app/session/output/json_writer.h"
#include "scene/elements/calibration.h"
#include "scene/io/formats/json/field_text.h"

namespace twinray {
namespace {

std::string describe_settings(const RenderSettings& settings) {
  io::json::ObjectText object;
  for_each_field(settings,
                 [&](const auto& field, const auto& value) { object.add(field.name, io::json::value_text(value)); });
  return object.text();
}

std::string describe_camera(const Camera& camera, const RenderSettings& settings, const Crop& crop) {
  const auto [focal, principal, pose, is_orthographic] = calibration_of(camera, settings.width, settings.height);
  const glm::dmat4 rows = glm::transpose(pose.to_matrix());

  JsonWriter json;
  json.member("projection", is_orthographic ? "orthographic" : "perspective");
  json.member("fx", focal.x);
  json.member("fy", focal.y);
  json.member("cx", principal.x - crop.x);
  json.member("cy", principal.y - crop.y);
  std::vector<std::vector<double>> matrix(4);
  for (int row = 0; row < 4; ++row) matrix[row] = {rows[row].x, rows[row].y, rows[row].z, rows[row].w};
  json.member("camera_to_world", matrix);
  return json.finish();
}

}  // namespace

std::optional<CropWindow> crop_window_of(const Setup& setup) {
  if (setup.crop == Crop{}) return std::nullopt;
  return CropWindow{setup.crop.x, setup.crop.y, setup.settings.width, setup.settings.height};
}

ImageMetadata metadata_of(const Progress& progress, const Setup& setup, const Display& display) {
  const auto& [settings, camera, time, crop] = setup;
  return {{"software", "Twinray " TWINRAY_VERSION},
          {"twinray:partial", progress.is_complete() ? "false" : "true"},
          {"twinray:spp", std::to_string(progress.complete_spp)},
          {"twinray:max_bounces", std::to_string(settings.max_bounces)},
          {"twinray:firefly_clamp", settings.firefly_clamp > 0 ? fmt::to_string(settings.firefly_clamp) : "none"},
          {"twinray:seed", std::to_string(settings.seed)},
          {"twinray:settings", describe_settings(settings)},
          {"twinray:camera", describe_camera(camera, settings, crop)},
          {"twinray:exposure", fmt::to_string(display.exposure)},
          {"twinray:time", fmt::to_string(time)}};
}

ImageMetadata metadata_of_ids(const std::vector<std::string>& objects, const std::vector<std::string>& materials) {
  JsonWriter json;
  json.member("objects", objects);
  json.member("materials", materials);
  return {{"twinray:names", json.finish()}};
}

}  // namespace twinray
