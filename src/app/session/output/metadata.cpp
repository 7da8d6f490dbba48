#include "app/session/output/metadata.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/output/json_writer.h"
#include "app/session/setup/values.h"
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
  const Calibration calibration = calibration_of(camera, settings.width, settings.height);
  const auto& [focal, principal, pose, projection, distortion] = calibration;
  const glm::dmat4 rows = glm::transpose(pose.to_matrix());

  JsonWriter json;
  json.member("projection", names_of(Projection{})[static_cast<size_t>(camera.projection)]);
  json.member("fx", focal.x);
  json.member("fy", focal.y);
  json.member("cx", principal.x - crop.x);
  json.member("cy", principal.y - crop.y);
  if (distortion != Distortion{}) json.member("distortion", calibration.coefficients());
  std::vector<std::vector<double>> matrix(4);
  for (int row = 0; row < 4; ++row) matrix[row] = {rows[row].x, rows[row].y, rows[row].z, rows[row].w};
  json.member("camera_to_world", matrix);
  return json.finish();
}

}  // namespace

std::optional<CropWindow> crop_window_of(const RenderSetup& setup) {
  if (setup.crop == Crop{}) return std::nullopt;
  return CropWindow{setup.crop.x, setup.crop.y, setup.settings.width, setup.settings.height};
}

ImageMetadata metadata_of(const Progress& progress, const RenderSetup& setup, const Display& display) {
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

bool has_ids(std::span<const Aov> aovs) {
  return std::ranges::any_of(
      aovs, [](Aov aov) { return aov == Aov::object_id || aov == Aov::material_id || aov == Aov::instance_id; });
}

ImageMetadata metadata_of_ids(const Scene& scene) {
  JsonWriter json;
  json.member("objects", names_by_object_id(scene));
  json.member("materials", names_by_material_id(scene));
  json.member("instances", names_by_instance_id(scene));
  return {{"twinray:names", json.finish()}};
}

ImageMetadata metadata_of_display(const Display& display) {
  return {{"twinray:display.exposure", fmt::to_string(display.exposure)},
          {"twinray:display.tone_curve", std::string(names_of(ToneCurve{})[static_cast<size_t>(display.tone_curve)])},
          {"twinray:display.gamma", fmt::to_string(display.gamma)}};
}

Display display_from(const ImageMetadata& metadata) {
  Display display;
  for_each_field(display, [&](const auto& field, auto& value) {
    const auto text = metadata.find(fmt::format("twinray:display.{}", field.name));
    if (text != metadata.end()) value = parse_field(text->second, field.member);
  });
  return display;
}

}  // namespace twinray
