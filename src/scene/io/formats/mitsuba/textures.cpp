#include "scene/io/formats/mitsuba/textures.h"

#include <fmt/format.h>

#include <charconv>

#include "base/image/color/srgb.h"
#include "base/lowercase.h"
#include "scene/io/common/conversions.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parse_number.h"
#include "scene/io/common/spectra.h"
#include "scene/io/formats/mitsuba/transform.h"

namespace twinray::io::mitsuba {
namespace {

constexpr Rgb middle_grey{0.5f};

/// Reads a colour that is three numbers, one number, or "#rrggbb".
Rgb read_components(const Element& color) {
  const std::string text = color.required_attribute("value");
  if (!text.starts_with('#')) return color.triple("value");
  uint32_t bits = 0;
  if (text.size() != 7 || std::from_chars(&text[1], &text[7], bits, 16).ptr != &text[7]) {
    color.fail(fmt::format("{} is not a colour such as \"#ff8000\"", quote(text)));
  }
  return Rgb(bits >> 16, bits >> 8 & 255, bits & 255) / 255.0f;
}

/// Returns nothing unless the colour is a black body or is given by wavelength.
std::optional<Spectrum> read_spectrum(const Element& color) {
  const SourceLocation location = color.location();
  if (color.tag() == "blackbody" || color.attribute("type") == "blackbody") {
    std::string text = color.attribute("temperature").value_or(color.string_or("temperature", ""));
    if (text.ends_with('K') || text.ends_with('k')) text.pop_back();
    return location.with_error_context([&] { return Spectrum::of_blackbody(parse_number<double>(text).value_or(0)); });
  }
  if (color.tag() != "spectrum") return std::nullopt;
  if (color.attribute("filename")) {
    const std::filesystem::path path = color.file_path("filename");
    color.importer().add_dependency(path);
    color.corrected(correction::mitsuba_spectra);
    return Spectrum::read(path, color.importer().access());
  }
  if (color.attribute("value").value_or("").find(':') == std::string::npos) return std::nullopt;
  const std::vector<double> pairs = color.numbers("value");
  return location.with_error_context([&] { return Spectrum(pairs); });
}

/// Whether the element is a constant colour in the form of a plug-in.
bool is_plain_color(const Element& color) {
  const std::optional<std::string> type = color.attribute("type");
  return type == "uniform" || type == "d65" || type == "srgb" || type == "rawconstant";
}

Rgb read_constant(const Element& color, std::string_view name) {
  const bool is_light = name == "radiance" || name == "intensity" || name == "irradiance";
  if (const std::optional<Spectrum> spectrum = read_spectrum(color)) {
    const auto scale = static_cast<float>(color.attribute("scale") ? color.number("scale") : 1);
    return (is_light ? spectrum->as_light() : spectrum->as_reflectance()) * scale;
  }
  if (is_plain_color(color)) {
    const auto part = [&](std::string_view property) {
      const auto found = color.property(property);
      return found ? max(read_components(*found), Rgb(0)) : Rgb(1);
    };
    return part("value") * part("color") * part("scale");
  }
  if (color.attribute("type")) {
    color.warn(fmt::format("a {} {} as \"{}\" is replaced by grey", quote(color.type()), color.tag(), name));
    color.skip_contents();
    return middle_grey;
  }
  const Rgb value = read_components(color);
  if (min_component(value) < 0) color.fail(fmt::format("\"{}\" must not be negative", name));
  if (is_light && color.tag() == "spectrum" && !color.is_legacy() && value == Rgb(value.x)) {
    color.corrected(correction::mitsuba_flat_light);
    return value * Spectrum(std::array{360.0, 1.0, 830.0, 1.0}).as_light();
  }
  return color.tag() == "srgb" ? each_channel(value, srgb_to_linear) : value;
}

void read_to_uv(const Element& element, Texture& texture) {
  const auto transform = element.property("to_uv");
  if (!transform) {
    const double both = element.number_or("uvscale", 1);
    texture.scale = {element.number_or("uscale", both), element.number_or("vscale", both)};
    texture.offset = {element.number_or("uoffset", 0), element.number_or("voffset", 0)};
    return;
  }
  const auto [axes, translation] = read_transform(*transform);
  const glm::dvec2 u(axes[0]);
  const glm::dvec2 v(axes[1]);
  if (abs(glm::dot(u, v)) > 1e-4 * glm::length(u) * glm::length(v))
    transform->warn("the shear in \"to_uv\" is ignored");
  texture.scale = {glm::length(u), u.x * v.y < u.y * v.x ? -glm::length(v) : glm::length(v)};
  texture.rotate = static_cast<float>(0 - portable::atan2(u.y, u.x) * 180 / std::numbers::pi);
  texture.offset = translation + axes[2];  // A 3x3 matrix has the offset in its third column.
}

/// Reads the options of a bitmap for Mitsuba 0.6, which has more filters and wrap modes, and a gamma in place of "raw".
void read_legacy_bitmap(const Element& element, Texture& texture) {
  element.accept({"max_anisotropy", "cache"});
  if (element.string_or("filter_type", "") == "nearest") texture.filter = TexelFilter::nearest;
  const auto wrap_of = [&](std::string_view property) {
    const std::string name = element.string_or(property, element.string_or("wrap_mode", "repeat"));
    if (name == "zero" || name == "one")
      element.warn(fmt::format("the wrap mode {} is drawn as \"clamp\"", quote(name)));
    return name == "repeat" ? Wrap::repeat : name == "mirror" ? Wrap::mirror : Wrap::clamp;
  };
  texture.wrap = wrap_of("wrap_mode_u");
  if (const Wrap wrap_v = wrap_of("wrap_mode_v"); wrap_v != texture.wrap) texture.wrap_v = wrap_v;
  if (const double gamma = element.number_or("gamma", 0); gamma > 0) {
    texture.encoding = Encoding::linear;
    texture.exponent = static_cast<float>(gamma);
  }
  const size_t channel = std::string_view("rgbay").find(element.string_or("channel", "?"));
  if (channel != std::string_view::npos) texture.channel = static_cast<Channel>(channel + 1);
}

void read_bitmap(const Element& element, Texture& texture) {
  texture.image = read_image(element);
  texture.encoding = element.boolean_or("raw", false) ? Encoding::linear : Encoding::srgb;
  if (element.is_legacy()) return read_legacy_bitmap(element, texture);
  element.accept({"accel", "format"});
  // The names are in the order of our enumerations.
  texture.filter = static_cast<TexelFilter>(element.choice_or("filter_type", "bilinear", {"bilinear", "nearest"}));
  texture.wrap = static_cast<Wrap>(element.choice_or("wrap_mode", "repeat", {"repeat", "mirror", "clamp"}));
}

/// Exchanges the squares of every checkerboard, as Mitsuba 3 does where it needs one number. Returns whether there is
/// one.
bool exchange_squares(Texture& texture) {
  if (texture.checker) std::swap(texture.checker->even, texture.checker->odd);
  if (!texture.mix) return texture.checker.has_value();
  std::swap(texture.mix->first, texture.mix->second);
  for (Textured<Rgb>* square : {&texture.mix->first, &texture.mix->second}) {
    if (square->texture) exchange_squares(*square->texture);
  }
  return true;
}

Boxed<Texture> read_texture_source(const Element& element) {
  Texture texture;
  if (element.type() == "checkerboard") {
    const Importer::NestingGuard guard(element.importer(), element.location());
    read_to_uv(element, texture);
    return element.checked(
        checker_of(texture, read_color(element, "color0", Rgb(0.4f)), read_color(element, "color1", Rgb(0.2f))));
  }
  if (element.type() == "bitmap") {
    read_bitmap(element, texture);
  } else if (element.type() == "vertexcolors" || element.type() == "mesh_attribute") {
    // The files' readers take "vertex_color" and "face_color" as the mesh's colours.
    const std::string name = lowercase(element.string_or("name", "vertex_color"));
    texture.vertex_color = name == "vertex_color" || name == "face_color";
    const std::string stem = name.ends_with("_color") ? name.substr(0, name.size() - 6) : name;
    if (!texture.vertex_color) texture.attribute = stem.substr(stem.find('_') + 1);
    texture.gain = static_cast<float>(element.number_or("scale", 1));
  } else {
    element.ignore();
    return std::nullopt;
  }
  read_to_uv(element, texture);
  return texture.image || texture.vertex_color || !texture.attribute.empty() ? std::optional(element.checked(texture))
                                                                             : std::nullopt;
}

}  // namespace

SharedImage read_image(const Element& object) {
  const Element filename = object.required_property("filename");
  return object.importer().image(filename.file_name("value"), filename.location());
}

Textured<Rgb> read_texture(const Element& element, Rgb fallback) {
  if (is_plain_color(element)) return read_constant(element, "color");
  if (element.type() != "scale") {
    const Boxed<Texture> texture = read_texture_source(element);
    return {texture ? Rgb(1) : fallback, texture};
  }
  const Importer::NestingGuard guard(element.importer(), element.location());
  const auto inner = element.child("texture");
  const auto [value, texture] = inner ? read_texture(*inner, fallback) : read_color(element, "value", Rgb(1));
  return {value * read_constant_color(element, "scale", Rgb(1)), texture};
}

Rgb read_constant_color(const Element& object, std::string_view name, Rgb fallback) {
  const auto color = object.property(name);
  return color ? read_constant(*color, name) : fallback;
}

Textured<Rgb> read_color(const Element& object, std::string_view name, Rgb fallback) {
  const auto color = object.property(name);
  if (!color || color->tag() != "texture") return read_constant_color(object, name, fallback);
  return read_texture(*color, fallback);
}

Textured<float> read_number(const Element& object, std::string_view name, float fallback) {
  auto [value, texture] = read_color(object, name, Rgb(fallback));
  if (texture && texture->channel == Channel::automatic) texture->channel = Channel::luminance;
  if (texture && !object.is_legacy() && exchange_squares(*texture)) object.corrected(correction::mitsuba_checker);
  return {luminance(value), texture};
}

}  // namespace twinray::io::mitsuba
