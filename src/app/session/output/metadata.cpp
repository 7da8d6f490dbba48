#include "app/session/output/metadata.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/session/output/json_writer.h"
#include "app/session/setup/values.h"
#include "scene/elements/calibration.h"
#include "scene/io/formats/json/field_text.h"
#include "scene/query/cryptomatte.h"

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

  JsonWriter json;
  json.member("projection", names_of(Projection{})[static_cast<size_t>(camera.projection)]);
  json.member("fx", focal.x);
  json.member("fy", focal.y);
  json.member("cx", principal.x - crop.x);
  json.member("cy", principal.y - crop.y);
  if (distortion != Distortion{}) json.member("distortion", calibration.coefficients());
  json.member("camera_to_world", pose.to_matrix());
  return json.finish();
}

/// The specification makes the key of a Cryptomatte from the hash of its name.
std::string cryptomatte_prefix(Aov matte) {
  return fmt::format("cryptomatte/{:07x}/", matte_id_of(cryptomatte_layer_of(matte)) >> 4);
}

std::string manifest_of(const std::vector<std::string>& names) {
  JsonWriter json;
  for (const std::string& name : std::set(names.begin(), names.end()))
    json.member(name.c_str(), fmt::format("{:08x}", matte_id_of(name)));
  return json.finish();
}

template <typename Value>
std::string text_of(const Value& value) {
  if constexpr (is_optional<Value>) {
    return text_of(value.value());
  } else if constexpr (std::is_enum_v<Value>) {
    return std::string(names_of(value).at(static_cast<size_t>(value)));
  } else if constexpr (std::is_same_v<Value, std::vector<Aov>>) {
    std::vector<std::string_view> names(value.size());
    std::ranges::transform(value, names.begin(), [](Aov aov) { return name_of(aov); });
    return fmt::to_string(fmt::join(names, ","));
  } else {
    return fmt::to_string(value);
  }
}

template <HasFields Settings>
void store_changed_fields(const Settings& settings, ImageMetadata& metadata) {
  const Settings defaults;
  for_each_field(settings, [&](const auto& field, const auto& value) {
    if (value != defaults.*field.member) metadata[fmt::format("twinray:display.{}", field.name)] = text_of(value);
  });
}

template <HasFields Settings>
Settings fields_from(const ImageMetadata& metadata) {
  Settings settings;
  for_each_field(settings, [&](const auto& field, auto& value) {
    const auto text = metadata.find(fmt::format("twinray:display.{}", field.name));
    if (text == metadata.end()) return;
    if constexpr (std::is_same_v<decltype(value), std::vector<Aov>&>) {
      for (const std::string_view name : split(text->second, ','))
        value.push_back(static_cast<Aov>(parse_name(name, names_of(Aov{}))));
    } else {
      value = parse_field(text->second, field.member);
    }
  });
  return settings;
}

}  // namespace

std::optional<CropWindow> crop_window_of(const RenderSetup& setup) {
  if (setup.crop == Crop{}) return std::nullopt;
  return CropWindow{setup.crop.x, setup.crop.y, setup.settings.width, setup.settings.height};
}

ImageMetadata metadata_of(const Progress& progress, const RenderSetup& setup, const Display& display) {
  const auto& [settings, camera, time, crop, layers] = setup;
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

bool has_named_ids(std::span<const Aov> aovs) {
  return std::ranges::any_of(
      aovs, [](Aov aov) { return aov == Aov::object_id || aov == Aov::material_id || aov == Aov::instance_id; });
}

ImageMetadata metadata_of_ids(const Scene& scene, std::span<const Aov> aovs) {
  ImageMetadata metadata;
  if (has_named_ids(aovs)) {
    JsonWriter json;
    json.member("objects", names_by_object_id(scene));
    json.member("materials", names_by_material_id(scene));
    json.member("instances", names_by_instance_id(scene));
    metadata["twinray:names"] = json.finish();
  }
  for (const Aov matte : mattes_among(aovs)) {
    const MatteNames names = matte_names_of(scene);
    const std::string prefix = cryptomatte_prefix(matte);
    metadata[prefix + "name"] = cryptomatte_layer_of(matte);
    metadata[prefix + "hash"] = "MurmurHash3_32";
    metadata[prefix + "conversion"] = "uint32_to_float32";
    metadata[prefix + "manifest"] = manifest_of(matte == Aov::crypto_object ? names.objects : names.materials);
  }
  return metadata;
}

void erase_unused_manifests(ImageMetadata& metadata, std::span<const Aov> aovs) {
  for (const Aov matte : cryptomattes) {
    if (std::ranges::count(aovs, matte) > 0) continue;
    std::erase_if(metadata, [&](const auto& entry) { return entry.first.starts_with(cryptomatte_prefix(matte)); });
  }
}

ImageMetadata metadata_of_output_settings(const Display& display, const Output& output) {
  ImageMetadata metadata{{"twinray:display.exposure", text_of(display.exposure)},
                         {"twinray:display.tone_curve", text_of(display.tone_curve)},
                         {"twinray:display.gamma", text_of(display.gamma)}};
  store_changed_fields(display, metadata);
  store_changed_fields(output, metadata);
  return metadata;
}

Display display_from(const ImageMetadata& metadata) { return fields_from<Display>(metadata); }
ImageEncoding encoding_from(const ImageMetadata& metadata) { return fields_from<ImageEncoding>(metadata); }
Output output_from(const ImageMetadata& metadata) { return fields_from<Output>(metadata); }

}  // namespace twinray
