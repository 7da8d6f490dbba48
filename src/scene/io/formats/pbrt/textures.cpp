#include "scene/io/formats/pbrt/textures.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lowercase.h"
#include "scene/io/common/conversions.h"
#include "scene/io/common/parse_number.h"
#include "scene/io/formats/pbrt/colors.h"

namespace twinray::io::pbrt {
namespace {

bool gives_number(const Statement& texture) { return texture.words[1] == "float"; }

/// Returns a mix as a constant, or as one texture with a gain and a bias, where that is exact. Those are faster than a
/// graph.
Textured<Rgb> simplified(const TextureMix& mix) {
  const auto& [first, second, amount] = mix;
  const Rgb plain = first.value * (1 - amount.value) + second.value * amount.value;
  const std::array patterns{&first.texture, &second.texture, &amount.texture};
  const auto is_present = [](const Boxed<Texture>* pattern) { return pattern->has_value(); };
  const auto count = std::ranges::count_if(patterns, is_present);
  if (count == 0) return plain;

  // The mix is `plain` where the pattern is 1, and `low` where it is 0.
  Texture pattern = ***std::ranges::find_if(patterns, is_present);
  const Rgb low = first.texture ? second.value * amount.value : first.value * (second.texture ? 1 - amount.value : 1);
  const float share = sum(plain) > 0 ? sum(low) / sum(plain) : 0;
  const bool has_one_hue = is_zero(plain) || max_component(abs(plain * share - low)) < 1e-3f;
  if (count > 1 || pattern.exponent != 1 || !has_one_hue) return {Rgb(1), Texture{.mix = mix}};
  const Vec2 ramp = is_zero(plain) ? Vec2(1, -1) : Vec2(share, 1 - share);
  pattern.bias = ramp.x + ramp.y * pattern.bias;
  pattern.gain *= ramp.y;
  return {is_zero(plain) ? low : plain, pattern};
}

Mapping mapping_of(const Affine& transform) {
  const glm::dmat3 rows = glm::transpose(transform.linear);
  return {.translate = transform.translation, .x = rows[0], .y = rows[1], .z = rows[2]};
}

/// Returns an empty texture that is looked up in the space where the statement stands.
Texture in_texture_space(const Statement& texture, const Affine& to_world) {
  return {.coordinates = Coordinates::world, .mapping = mapping_of(inverse_of(to_world, texture.location))};
}

/// Reads "fbm" or "wrinkled". pbrt adds up octaves from -1 to 1, and ours are averaged, from 0 to 1.
Texture noise_of(const Statement& statement, const Affine& to_world) {
  Texture texture = in_texture_space(statement, to_world);
  const Noise noise{.scale = 1,
                    .octaves = clamp(statement.integer_or("octaves", 8, {0, 1000}), 1U, 16U),
                    .roughness = clamp(statement.number_or("roughness", 0.5f), 0.0f, 1.0f),
                    .lacunarity = 1.99f,
                    .turbulence = statement.words[2] == "wrinkled"};
  float amplitude = 0;
  for (uint32_t octave = 0; octave < noise.octaves; ++octave) amplitude = 1 + amplitude * noise.roughness;
  texture.noise = noise;
  texture.gain = noise.turbulence ? amplitude : 2 * amplitude;
  texture.bias = noise.turbulence ? 0 : -amplitude;
  return texture;
}

}  // namespace

void Textures::define(const Statement& texture, const Affine& to_world) {
  (gives_number(texture) ? numbers_ : colors_).define(texture, {texture, to_world});
}

Textured<Rgb> Textures::color(const Statement& statement, std::string_view name, Rgb fallback) {
  return parameter(statement, name, fallback, false);
}

Textured<float> Textures::number(const Statement& statement, std::string_view name, float fallback) {
  const auto [value, texture] = parameter(statement, name, Rgb(fallback), true);
  return {value.y, texture};
}

Boxed<Texture> Textures::image(const Parameter& parameter) {
  const std::string name = document_.file_name(parameter.strings().front(), parameter.location);
  const Texture texture{.image = document_.importer().image(name, parameter.location), .encoding = Encoding::srgb};
  return texture.image ? std::optional(texture) : std::nullopt;
}

Textured<Rgb> Textures::parameter(const Statement& statement, std::string_view name, Rgb fallback, bool is_number) {
  const Parameter* given = statement.find(name);
  if (given == nullptr || given->type != "texture") return read_color(statement, name, fallback, document_);
  Definition& definition = (is_number ? numbers_ : colors_).find(given->strings().front(), given->location);
  if (!definition.value) {
    const Importer::NestingGuard guard(document_.importer(), given->location);
    Textured<Rgb> value = read(definition.statement, definition.to_world);
    if (value.texture) definition.statement.checked(*value.texture);
    definition.value = std::move(value);
    document_.warn_of_unread_parameters(definition.statement);
  }
  return *definition.value;
}

Textured<Rgb> Textures::read(const Statement& texture, const Affine& to_world) {
  const std::string& type = texture.words[2];
  const auto operand = [&](std::string_view name, float fallback) {
    return parameter(texture, name, Rgb(fallback), gives_number(texture));
  };
  if (type == "constant") return operand("value", 1);
  if (type == "imagemap") return read_image_map(texture, to_world);
  if (type == "scale") return product_of(operand("tex", 1), parameter(texture, "scale", Rgb(1), true));
  if (type == "mix") return simplified({operand("tex1", 0), operand("tex2", 1), number(texture, "amount", 0.5f)});
  if (type == "checkerboard" && texture.integer_or("dimension", 2, {2, 3}) == 3) {
    Texture cubes = in_texture_space(texture, to_world);
    cubes.scale = Vec2(0.5f);
    return {Rgb(1), checker_of(cubes, operand("tex1", 1), operand("tex2", 0))};
  }
  if (type == "checkerboard") {
    Texture squares;
    read_mapping(texture, to_world, squares);
    squares.scale /= 2;  // Each of pbrt's squares is a whole unit, and its V runs the other way.
    squares.offset = {squares.offset.x / 2, (squares.offset.y - 1) / 2};
    const Textured<Rgb> first = operand("tex1", 1);
    return {Rgb(1), checker_of(squares, operand("tex2", 0), first)};
  }
  if (type == "fbm" || type == "wrinkled") {
    document_.warn(texture.location, "noise has another pattern than in pbrt");
    return {Rgb(1), noise_of(texture, to_world)};
  }
  document_.warn(texture.location, fmt::format("{} is replaced by grey", texture.describe()));
  texture.accept_all();
  return Rgb(0.5f);
}

Textured<Rgb> Textures::read_image_map(const Statement& texture, const Affine& to_world) {
  Boxed<Texture> map = image(texture.require("filename"));
  if (!map) {
    texture.accept_all();
    return Rgb(0.5f);
  }
  read_mapping(texture, to_world, *map);
  if (gives_number(texture)) {
    map->channel = Channel::alpha_or_mean;
    document_.corrected(correction::pbrt_float_image);
  }
  texture.accept({"maxanisotropy"});
  if (texture.string_or("filter", "") == "point") map->filter = TexelFilter::nearest;
  const std::string wrap = texture.string_or("wrap", "repeat");
  if (wrap != "repeat") map->wrap = Wrap::clamp;
  if (wrap != "repeat" && wrap != "clamp")
    document_.warn(texture.location, fmt::format("the wrap mode {} is drawn as \"clamp\"", quote(wrap)));

  // pbrt takes every other 8-bit format for sRGB, whatever it is told.
  const bool is_png = lowercase_extension(texture.require("filename").strings().front()) == ".png";
  if (const Parameter* given = texture.find("encoding"); given != nullptr && is_png) {
    const std::string encoding = given->strings().front();
    if (encoding != "sRGB" && encoding != "linear" && !encoding.starts_with("gamma "))
      given->fail(R"(must be "sRGB", "linear" or "gamma" and a number)");
    map->encoding = encoding == "sRGB" ? Encoding::srgb : Encoding::linear;
    if (encoding.starts_with("gamma ")) map->exponent = parse_number<float>(encoding.substr(6)).value_or(0);
  }
  const float scale = texture.number_or("scale", 1);
  if (!texture.flag_or("invert", false)) return {Rgb(scale), texture.checked(*map)};
  map->gain = -scale;
  map->bias = 1;
  return {Rgb(1), texture.checked(*map)};
}

void Textures::read_mapping(const Statement& statement, const Affine& to_world, Texture& texture) const {
  const std::string mapping = statement.string_or("mapping", "uv");
  const Vec2 offset(statement.number_or("udelta", 0), statement.number_or("vdelta", 0));
  if (mapping == "planar") {
    const Affine plane = Affine{
        glm::transpose(glm::dmat3(statement.point_or("v1", {1, 0, 0}), -statement.point_or("v2", {0, 1, 0}), DVec3(0))),
        {0, 1, 0}};
    texture.vector = Texture{.gradient = Gradient::position,
                             .coordinates = Coordinates::world,
                             .mapping = mapping_of(plane * inverse_of(to_world, statement.location))};
    return map_from_bottom_left(texture, Vec2(1), offset);
  }
  if (mapping != "uv")
    document_.warn(statement.location, fmt::format("the mapping {} is replaced by the shape's UVs", quote(mapping)));
  map_from_bottom_left(texture, {statement.number_or("uscale", 1), statement.number_or("vscale", 1)}, offset);
}

}  // namespace twinray::io::pbrt
