#include "scene/io/formats/mitsuba/emitters.h"

#include "base/image/codecs.h"
#include "scene/io/formats/mitsuba/sky.h"
#include "scene/io/formats/mitsuba/textures.h"
#include "scene/io/formats/mitsuba/transform.h"

namespace twinray::io::mitsuba {
namespace {

Node read_point_light(const Element& emitter) {
  const auto position = emitter.property("position");
  return {.name = emitter.id(),
          .transform = Pose{.translate = position ? position->vector() : read_to_world(emitter).translation},
          .light = PointLight{read_constant_color(emitter, "intensity", Rgb(1))}};
}

Node read_directional_light(const Element& emitter) {
  const auto direction = emitter.property("direction");
  return {.name = emitter.id(),
          .light = SunLight{.irradiance = read_constant_color(emitter, "irradiance", Rgb(1)),
                            .direction = direction ? direction->vector() : read_to_world(emitter).linear[2]}};
}

Image white_texel() {
  Image image(1, 1);
  image.at(0, 0) = Rgb(1);
  return image;
}

/// Reads the colour of a spot or a projector from a property that may be a bitmap.
void read_projected_color(const Element& emitter, std::string_view name, SpotLight& light) {
  const auto [value, texture] = read_color(emitter, name, Rgb(1));
  light.intensity *= value;
  if (!texture) return;
  light.image = texture->image;
  if (*texture != Texture{.image = texture->image, .encoding = texture->encoding})
    emitter.warn("a spot or a projector shows a plain bitmap, and leaves out the rest of its texture");
}

/// Returns a node whose light shines along its +Z.
Node spot_along_z(const Element& emitter, const Affine& to_world, SpotLight light) {
  light.direction = {0, 0, 1};
  return {.name = emitter.id(), .transform = glm::mat4(to_world.to_matrix()), .light = std::move(light)};
}

Node read_projector(const Element& emitter) {
  SpotLight light{.intensity = Rgb(pi * static_cast<float>(emitter.number_or("scale", 1))),
                  .angle = static_cast<float>(emitter.number_or("fov", 39.6)),
                  .projector = true};
  read_projected_color(emitter, "irradiance", light);
  if (!light.image)
    light.image =
        emitter.importer().embedded_image("white.pfm", codecs::encode_pfm(white_texel()), *emitter.location().file);
  if (emitter.string_or("fov_axis", "x") != "x") emitter.warn("a projector's field of view is taken along X");
  return spot_along_z(emitter, read_to_world(emitter), light);
}

Node read_spot_light(const Element& emitter) {
  const Affine to_world = read_to_world(emitter);
  const double cutoff = emitter.number_or("cutoff_angle", 20);
  const double beam = emitter.number_or("beam_width", cutoff * 3 / 4);
  SpotLight light{.intensity = read_constant_color(emitter, "intensity", Rgb(1)),
                  .direction = to_world.linear[2],
                  .angle = static_cast<float>(2 * cutoff),
                  .blend = static_cast<float>(clamp(1 - beam / cutoff, 0.0, 1.0)),
                  .falloff = Falloff::linear};
  read_projected_color(emitter, "texture", light);
  // Mitsuba's image is rotated by 180 degrees.
  if (light.image) return spot_along_z(emitter, to_world * Affine::scaling({-1, -1, 1}), light);
  return {.name = emitter.id(), .transform = Pose{.translate = to_world.translation}, .light = light};
}

/// Reads an "envmap". The middle of Mitsuba's image faces +Z.
Environment read_environment_map(const Element& emitter) {
  const Affine to_world = read_to_world(emitter);
  if (to_world.determinant() < 0) emitter.warn("the mirroring of the environment is ignored");
  return emitter.checked(Environment{.strength = static_cast<float>(emitter.number_or("scale", 1)),
                                     .image = read_image(emitter),
                                     .rotation = 180,
                                     .orientation = euler_angles_of(to_world.linear)});
}

}  // namespace

void read_emitter(const Element& emitter, FileContents& contents) {
  const std::string type = emitter.type();
  const auto add = [&](Node node) {
    contents.root.children.push_back(emitter.importer().add_node(std::move(node), emitter.location()));
  };
  const auto set_environment = [&](const Environment& environment) {
    if (contents.environment != Environment()) emitter.fail("a scene can have only one environment");
    contents.environment = environment;
  };
  emitter.accept({"sampling_weight", "mis_compensation", "cache"});
  if (type == "point") {
    add(read_point_light(emitter));
  } else if (type == "directional") {
    add(read_directional_light(emitter));
  } else if (type == "spot") {
    add(read_spot_light(emitter));
  } else if (type == "projector") {
    add(read_projector(emitter));
  } else if (type == "constant") {
    set_environment({.color = read_constant_color(emitter, "radiance", Rgb(1))});
  } else if (type == "envmap") {
    set_environment(read_environment_map(emitter));
  } else if (type == "sunsky" || type == "sky" || type == "sun") {
    const auto [sky, sun] = read_daylight(emitter);
    if (sky) set_environment(*sky);
    if (sun) add({.name = "sun", .light = *sun});
  } else if (type != "area") {  // An area emitter belongs to the shape that refers to it.
    emitter.ignore();
  }
}

}  // namespace twinray::io::mitsuba
