#include "scene/io/formats/pbrt/lights.h"

#include <fmt/format.h>

#include "base/image/codecs.h"
#include "scene/io/formats/pbrt/colors.h"
#include "scene/io/formats/pbrt/equal_area.h"

namespace twinray::io::pbrt {
namespace {

/// Returns a light's "scale". If the light has the parameter `measure`, such as "power", the result also scales it to
/// that amount from the amount that `own` returns.
float scale_of(const Statement& light, std::string_view measure, const std::function<double()>& own) {
  const float wanted = light.number_or(measure, 0);
  if (light.number_or("scale", 1) < 0) light.require("scale").fail("must be at least 0");
  return light.number_or("scale", 1) * (wanted > 0 ? static_cast<float>(wanted / own()) : 1);
}

DVec3 direction_of(const Statement& light, const Affine& to_world) {
  return to_world.linear * (light.point_or("to", {0, 0, 1}) - light.point_or("from", DVec3(0)));
}

SpotLight read_spot(const Statement& light, const Affine& to_world, Rgb intensity) {
  const float outer = light.number_or("coneangle", 30);
  const float edge = clamp(light.number_or("conedeltaangle", 5), 0.0f, max(outer, 0.0f));
  const auto solid_angle = [&] {
    return pi * (2 - portable::sin_cos_degrees(outer).cosine - portable::sin_cos_degrees(outer - edge).cosine);
  };
  return {intensity * scale_of(light, "power", solid_angle), direction_of(light, to_world), 2 * outer,
          outer > 0 ? edge / outer : 0};
}

/// Decodes an image now, and not at the end as the importer would, because the light is computed from its texels.
Texels read_texels(const std::filesystem::path& path, const Document& document) {
  const std::string bytes = document.importer().access().read(path);
  return with_error_context(path.string() + ": not a readable image", [&] { return decode_texels(bytes); });
}

/// Reads a "projection" light. Its intensity is the image's value, so unlike a projector's its picture dims towards the
/// edges, which is baked into the image.
SpotLight read_projection(const Statement& light, float gain, const Document& document) {
  const std::filesystem::path path = document.path_of(light.require("filename"));
  const Image source = linear_image(stored_image_of(read_texels(path, document)));
  const float fov = light.number_or("fov", 90);
  if (!(fov > 0 && fov < 179)) light.require("fov").fail("must be above 0 and below 179");

  // pbrt does not filter the image, so a small one is enlarged.
  const uint32_t zoom = max(512 / max(source.width(), source.height()), 1U);
  Image image(source.width() * zoom, source.height() * zoom);
  const Vec2 size(image.width(), image.height());
  const auto [sine, cosine] = portable::sin_cos_degrees(fov / 2.0);
  const float texel = static_cast<float>(2 * sine / cosine) / min(size.x, size.y);
  double power = 0;
  for (uint32_t y = 0; y < image.height(); ++y) {
    for (uint32_t x = 0; x < image.width(); ++x) {
      const float distance = length(Vec3((Vec2(x, y) + 0.5f - size / 2.0f) * texel, 1));
      image.at(x, y) = source.at((image.width() - 1 - x) / zoom, y / zoom) / (square(distance) * distance);
      power += luminance(image.at(x, y)) * square(texel);
    }
  }
  return {.intensity = Rgb(gain * scale_of(light, "power", [&] { return max(power, 1e-30); })),
          .direction = {0, 0, 1},
          .angle = portable::atan2(texel * size.x / 2, 1.0f) * 360 / pi,
          .image = document.importer().embedded_image(path.filename(), codecs::encode_pfm(image), *light.location.file),
          .projector = true};
}

/// Returns the illuminance that an equirectangular environment map gives a surface whose normal is `up`.
double illuminance_under(const Image& image, DVec3 up) {
  double total = 0;
  for (uint32_t y = 0; y < image.height(); ++y) {
    const auto [sine, cosine] = portable::sin_cos_turns((y + 0.5) / image.height() / 2);
    for (uint32_t x = 0; x < image.width(); ++x) {
      const auto around = portable::sin_cos_turns((x + 0.5) / image.width());
      total += luminance(image.at(x, y)) * sine *
               max(glm::dot(DVec3(-sine * around.sine, cosine, sine * around.cosine), up), 0.0);
    }
  }
  return total * 2 * square(pi) / static_cast<double>(image.pixels().size());
}

void read_infinite_light(const Statement& light, const Affine& to_world, float gain, const Document& document,
                         Environment& environment) {
  const Parameter* file = light.find("filename");
  if (file == nullptr) {
    const Rgb radiance = read_emission(light, "L", document) * scale_of(light, "illuminance", [] { return pi; });
    environment.color += radiance * gain / environment.strength;
    return;
  }
  const std::string name = document.file_name(file->strings().front(), file->location);
  if (!file->location.find(name) || environment.image) {
    document.warn(file->location, environment.image ? "environment maps after the first are ignored"
                                                    : fmt::format("the image {} is missing", quote(name)));
    return light.accept_all();
  }
  const std::filesystem::path path = document.path_of(*file);
  Texels texels = read_texels(path, document);
  if (texels.is_interpreted) document.corrected(correction::image_values);
  const Image square = linear_image(stored_image_of(std::move(texels)));
  if (square.width() != square.height()) file->fail("must be a square image, as pbrt's imgtool makeequiarea writes");
  if (!(abs(to_world.determinant()) > 1e-30 && abs(to_world.determinant()) < 1e30))
    light.location.fail("the light must not have a scale of zero");

  const Image image = to_equirectangular(square, glm::inverse(to_world.linear));
  const float strength = gain * scale_of(light, "illuminance",
                                         [&] { return illuminance_under(image, glm::normalize(to_world.linear[2])); });
  if (strength == 0) return;
  environment.image =
      document.importer().embedded_image(path.filename(), codecs::encode_pfm(image), *light.location.file);
  environment.strength = strength;
  environment.color /= strength;
}

}  // namespace

void read_light(const Statement& light, const Affine& to_world, float gain, const Document& document,
                FileContents& contents) {
  const std::string& type = light.words.front();
  if (type == "infinite") {
    read_infinite_light(light, to_world, gain, document, contents.environment);
    light.checked(contents.environment);
    return;
  }

  Node node{.name = type};
  if (type == "distant") {
    const float scale = scale_of(light, "illuminance", [] { return 1; });
    node.light = SunLight{read_emission(light, "L", document) * scale * gain, direction_of(light, to_world)};
  } else if (type == "projection") {
    node.transform = glm::mat4(to_world.to_matrix());
    node.light = read_projection(light, gain, document);
  } else {
    const Rgb intensity = read_emission(light, "I", document) * gain;
    node.transform = Pose{.translate = to_world.point(light.point_or("from", DVec3(0)))};
    node.light = PointLight{intensity * scale_of(light, "power", [] { return 4 * pi; })};
    if (type == "spot") node.light = read_spot(light, to_world, intensity);
    if (type != "spot" && type != "point") {
      document.warn(light.location, fmt::format("{} is drawn as a point light", light.describe()));
      light.accept_all();
    }
  }
  contents.root.children.push_back(document.importer().add_node(std::move(node), light.location));
}

void read_area_light(const Statement& light, float gain, const Geometry& geometry, Textures& textures,
                     const Document& document, Material& material) {
  if (light.words.front() != "diffuse")
    light.location.fail(unknown_name("area light", light.words.front(), std::array{std::string_view("diffuse")}));
  material.emits_both_sides = light.flag_or("twosided", false);
  const float scale =
      scale_of(light, "power", [&] { return pi * geometry.light_area * (material.emits_both_sides ? 2 : 1); });
  material.emission = read_emission(light, "L", document) * scale * gain;
  if (const Parameter* file = light.find("filename")) material.emission.texture = textures.image(*file);
  Boxed<Texture>& pattern = material.emission.texture;
  if (geometry.has_light_weights) (pattern ? *pattern : pattern.emplace()).vertex_color = true;
  document.warn_of_unread_parameters(light);
}

}  // namespace twinray::io::pbrt
