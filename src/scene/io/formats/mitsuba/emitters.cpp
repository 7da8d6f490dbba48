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

/// Reads the light of a spot or a projector from a property that may be a bitmap.
void read_slide(const Element& emitter, std::string_view name, SpotLight& light) {
  const auto [value, texture] = read_color(emitter, name, Rgb(1), emitter.importer());
  light.intensity *= value;
  if (!texture) return;
  light.image = texture->image;
  if (*texture != Texture{.image = texture->image, .encoding = texture->encoding})
    emitter.warn("a spot or a projector shows a plain bitmap, and leaves out the rest of its texture");
}

/// Returns a node whose light shines along its +Z.
Node upright_spot(const Element& emitter, const Affine& to_world, SpotLight light) {
  light.direction = {0, 0, 1};
  return {.name = emitter.id(), .transform = glm::mat4(to_world.to_matrix()), .light = std::move(light)};
}

Node read_projector(const Element& emitter) {
  SpotLight light{.intensity = Rgb(pi * static_cast<float>(emitter.number_or("scale", 1))),
                  .angle = static_cast<float>(emitter.number_or("fov", 39.6)),
                  .projector = true};
  read_slide(emitter, "irradiance", light);
  if (!light.image)
    light.image =
        emitter.importer().embedded_image("white.pfm", codecs::encode_pfm(white_texel()), *emitter.location().file);
  if (emitter.string_or("fov_axis", "x") != "x") emitter.warn("a projector's field of view is taken along X");
  return upright_spot(emitter, read_to_world(emitter), light);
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
  read_slide(emitter, "texture", light);
  // Mitsuba's image stands on its head.
  if (light.image) return upright_spot(emitter, to_world * Affine::scaling({-1, -1, 1}), light);
  return {.name = emitter.id(), .transform = Pose{.translate = to_world.translation}, .light = light};
}

/// Reads an "envmap". The middle of Mitsuba's image faces +Z.
Environment read_environment_map(const Element& emitter, Importer& importer) {
  const Affine to_world = read_to_world(emitter);
  if (to_world.determinant() < 0) emitter.warn("the mirroring of the environment is ignored");
  return emitter.checked(Environment{.strength = static_cast<float>(emitter.number_or("scale", 1)),
                                     .image = read_image(emitter, importer),
                                     .rotation = 180,
                                     .orientation = euler_angles_of(to_world.linear)});
}

}  // namespace

void read_emitter(const Element& emitter, Importer& importer, FileContents& contents) {
  const std::string type = emitter.type();
  const auto add = [&](Node node) {
    contents.root.children.push_back(importer.add_node(std::move(node), emitter.location()));
  };
  const auto surround_with = [&](const Environment& environment) {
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
    surround_with({.color = read_constant_color(emitter, "radiance", Rgb(1))});
  } else if (type == "envmap") {
    surround_with(read_environment_map(emitter, importer));
  } else if (type == "sunsky" || type == "sky" || type == "sun") {
    const auto [sky, sun] = read_daylight(emitter);
    if (sky) surround_with(*sky);
    if (sun) add({.name = "sun", .light = *sun});
  } else if (type != "area") {  // An area emitter belongs to the shape that refers to it.
    emitter.ignore();
  }
}

}  // namespace twinray::io::mitsuba
