#include "scene/io/mitsuba/color.h"

#include <fmt/format.h>

namespace twinray::io::mitsuba {
namespace {

constexpr Rgb middle_grey{0.5f};

/// For a property that is not a texture.
Rgb read_constant(const Element& color) {
  const auto text = color.attribute("value");
  if (color.tag() == "spectrum" && (!text || text->find(':') != std::string::npos)) {
    color.warn("spectra that vary with wavelength are replaced by grey");
    color.skip_contents();
    return middle_grey;
  }
  return color.triple("value");
}

Rgb read_texture(const Element& texture) {
  texture.warn(fmt::format("{} is replaced by a constant colour", texture.describe()));
  texture.skip_contents();
  if (texture.type() != "checkerboard") return middle_grey;

  const auto square = [&](std::string_view name, float fallback) {
    const auto color = texture.property(name);
    if (!color) return Rgb(fallback);
    return color->tag() == "texture" ? middle_grey : read_constant(*color);
  };
  const Rgb first = square("color0", 0.4f);
  return (first + square("color1", 0.2f)) / 2.0f;
}

}  // namespace

Rgb read_color(const Element& object, std::string_view name, Rgb fallback) {
  const auto color = object.property(name);
  if (!color) return fallback;
  const Rgb value = color->tag() == "texture" ? read_texture(*color) : read_constant(*color);
  if (min_component(value) < 0) color->fail(fmt::format("\"{}\" must not be negative", name));
  return value;
}

}  // namespace twinray::io::mitsuba
