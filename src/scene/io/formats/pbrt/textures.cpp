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

}  // namespace

void Textures::define(const Statement& texture) {
  (gives_number(texture) ? numbers_ : colors_).define(texture, {texture});
}

Textured<Rgb> Textures::color(const Statement& statement, std::string_view name, Rgb fallback) {
  return parameter(statement, name, fallback, false);
}

Textured<float> Textures::number(const Statement& statement, std::string_view name, float fallback) {
  const auto [value, texture] = parameter(statement, name, Rgb(fallback), true);
  return {value.y, texture};
}

std::optional<Texture> Textures::image(const Parameter& parameter) {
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
    definition.value = read(definition.statement);
    document_.warn_of_unread_parameters(definition.statement);
  }
  return *definition.value;
}

Textured<Rgb> Textures::read(const Statement& texture) {
  const std::string& type = texture.words[2];
  const bool is_number = gives_number(texture);
  if (type == "constant") return constant(texture, "value", Rgb(1));
  if (type == "imagemap") return read_image_map(texture);
  if (type == "mix") return read_mix(texture);
  if (type == "scale") {
    const Textured<Rgb> inner = parameter(texture, "tex", Rgb(1), is_number);
    const Textured<float> scale = number(texture, "scale", 1);
    if (inner.texture && scale.texture)
      document_.warn(texture.location, "of a product of two textures, the second is left out");
    return {inner.value * scale.value, inner.texture ? inner.texture : scale.texture};
  }
  if (type == "checkerboard" && texture.integer_or("dimension", 2, {2, 3}) == 2) {
    Texture squares{.checker = Checker{constant(texture, "tex1", Rgb(1)), constant(texture, "tex2", Rgb(0))}};
    read_mapping(texture, squares);
    squares.scale /= 2;  // Each of pbrt's squares is a whole unit, and its V runs the other way.
    squares.offset = {squares.offset.x / 2, (squares.offset.y - 1) / 2};
    std::swap(squares.checker->even, squares.checker->odd);
    return {Rgb(1), texture.checked(squares)};
  }
  document_.warn(texture.location, fmt::format("{} is replaced by grey", texture.describe()));
  texture.accept_all();
  return Rgb(0.5f);
}

Textured<Rgb> Textures::read_image_map(const Statement& texture) {
  std::optional<Texture> map = image(texture.require("filename"));
  if (!map) {
    texture.accept_all();
    return Rgb(0.5f);
  }
  read_mapping(texture, *map);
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
    map->encoding = encoding == "sRGB" ? Encoding::srgb : Encoding::linear;
    if (encoding.starts_with("gamma ")) map->exponent = parse_number<float>(encoding.substr(6)).value_or(0);
  }
  const float scale = texture.number_or("scale", 1);
  if (!texture.flag_or("invert", false)) return {Rgb(scale), texture.checked(*map)};
  map->gain = -scale;
  map->bias = 1;
  return {Rgb(1), texture.checked(*map)};
}

/// Reads a "mix" texture. The result is exact for two constants mixed by a constant, two greys mixed by a texture, and
/// a grey and a texture mixed by a constant. Other cases are approximated.
Textured<Rgb> Textures::read_mix(const Statement& texture) {
  const Textured<Rgb> first = parameter(texture, "tex1", Rgb(0), gives_number(texture));
  const Textured<Rgb> second = parameter(texture, "tex2", Rgb(1), gives_number(texture));
  const Textured<float> amount = number(texture, "amount", 0.5f);
  const Rgb plain = first.value * (1 - amount.value) + second.value * amount.value;
  const std::array patterns{first.texture, second.texture, amount.texture};
  const auto count = std::ranges::count_if(patterns, [](const auto& pattern) { return pattern.has_value(); });
  if (count == 0) return plain;

  // The mix is `plain` where the pattern is 1, and `low` where it is 0.
  Texture pattern = **std::ranges::find_if(patterns, [](const auto& each) { return each.has_value(); });
  const Rgb low = first.texture ? second.value * amount.value : first.value * (second.texture ? 1 - amount.value : 1);
  const float share = sum(plain) > 0 ? sum(low) / sum(plain) : 0;
  const bool is_exact = count == 1 && pattern.exponent == 1 && max_component(abs(plain * share - low)) < 1e-3f;
  const bool fades_to_black = count == 1 && pattern.exponent == 1 && is_zero(plain);
  if (!is_exact && !fades_to_black)
    document_.warn(texture.location, "a mix of textures, or of colours by a texture, is approximated");
  const Vec2 ramp = is_zero(plain) ? Vec2(1, -1) : Vec2(share, 1 - share);
  pattern.bias = ramp.x + ramp.y * pattern.bias;
  pattern.gain *= ramp.y;
  return {is_zero(plain) ? low : plain, texture.checked(pattern)};
}

Rgb Textures::constant(const Statement& texture, std::string_view name, Rgb fallback) {
  const auto [value, pattern] = parameter(texture, name, fallback, gives_number(texture));
  if (pattern)
    document_.warn(texture.location, fmt::format("a texture inside {} is replaced by grey", texture.describe()));
  return pattern ? value / 2.0f : value;
}

void Textures::read_mapping(const Statement& statement, Texture& texture) const {
  if (const std::string mapping = statement.string_or("mapping", "uv"); mapping != "uv") {
    document_.warn(statement.location, fmt::format("the mapping {} is replaced by the shape's UVs", quote(mapping)));
    statement.accept({"v1", "v2"});
  }
  map_from_bottom_left(texture, {statement.number_or("uscale", 1), statement.number_or("vscale", 1)},
                       {statement.number_or("udelta", 0), statement.number_or("vdelta", 0)});
}

}  // namespace twinray::io::pbrt
