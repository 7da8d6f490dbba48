#include "scene/io/mitsuba/textures.h"

#include <fmt/format.h>

#include "scene/io/mitsuba/transform.h"
#include "scene/io/wording.h"

namespace twinray::io::mitsuba {
namespace {

constexpr Rgb middle_grey{0.5f};

Rgb read_constant(const Element& color, std::string_view name) {
  const auto text = color.attribute("value");
  if (color.tag() == "texture" || (color.tag() == "spectrum" && (!text || text->find(':') != std::string::npos))) {
    color.warn(color.tag() == "texture" ? fmt::format("a texture as \"{}\" is replaced by grey", name)
                                        : "spectra that vary with wavelength are replaced by grey");
    color.skip_contents();
    return middle_grey;
  }
  const Rgb value = color.triple("value");
  if (min_component(value) < 0) color.fail(fmt::format("\"{}\" must not be negative", name));
  return value;
}

/// The names are in the order of our enumeration.
template <typename Enum>
Enum read_choice(const Element& object, std::string_view property, std::initializer_list<std::string_view> names) {
  const std::string name = object.string_or(property, *names.begin());
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) object.fail(unknown_name(property, name, {names.begin(), names.end()}));
  return static_cast<Enum>(found - names.begin());
}

void read_to_uv(const Element& element, Texture& texture) {
  const auto transform = element.property("to_uv");
  if (!transform) return;
  const auto [axes, translation] = read_transform(*transform);
  const glm::dvec2 u(axes[0]);
  const glm::dvec2 v(axes[1]);
  if (abs(glm::dot(u, v)) > 1e-4 * glm::length(u) * glm::length(v))
    transform->warn("the shear in \"to_uv\" is ignored");
  texture.scale = {glm::length(u), u.x * v.y < u.y * v.x ? -glm::length(v) : glm::length(v)};
  texture.rotate = static_cast<float>(0 - portable::atan2(u.y, u.x) * 180 / std::numbers::pi);
  texture.offset = translation + axes[2];  // A matrix of nine numbers has it in its third column.
}

}  // namespace

SharedImage read_image(const Element& object, Importer& importer) {
  const auto filename = object.property("filename");
  if (!filename) object.fail(fmt::format("{} needs the property \"filename\"", object.describe()));
  return importer.image(filename->required_attribute("value"), filename->place());
}

std::optional<Texture> read_texture(const Element& element, Importer& importer) {
  Texture texture;
  if (element.type() == "checkerboard") {
    texture.checker = {read_constant_color(element, "color0", Rgb(0.4f)),
                       read_constant_color(element, "color1", Rgb(0.2f))};
  } else if (element.type() == "bitmap") {
    texture.image = read_image(element, importer);
    texture.filter = read_choice<TexelFilter>(element, "filter_type", {"bilinear", "nearest"});
    texture.wrap = read_choice<Wrap>(element, "wrap_mode", {"repeat", "mirror", "clamp"});
    const bool is_linear = texture.image && texture.image->texels().depth == TexelDepth::real;
    texture.encoding = element.boolean_or("raw", false) || is_linear ? Encoding::linear : Encoding::srgb;
  } else {
    element.ignore();
    return std::nullopt;
  }
  read_to_uv(element, texture);
  return texture.image || texture.checker ? std::optional(element.checked(texture)) : std::nullopt;
}

Rgb read_constant_color(const Element& object, std::string_view name, Rgb fallback) {
  const auto color = object.property(name);
  return color ? read_constant(*color, name) : fallback;
}

Textured<Rgb> read_color(const Element& object, std::string_view name, Rgb fallback, Importer& importer) {
  const auto color = object.property(name);
  if (!color || color->tag() != "texture") return read_constant_color(object, name, fallback);
  const std::optional<Texture> texture = read_texture(*color, importer);
  return {texture ? Rgb(1) : fallback, texture};
}

Textured<float> read_number(const Element& object, std::string_view name, float fallback, Importer& importer) {
  auto [value, texture] = read_color(object, name, Rgb(fallback), importer);
  if (texture) texture->channel = Channel::luminance;
  return {luminance(value), texture};
}

}  // namespace twinray::io::mitsuba
