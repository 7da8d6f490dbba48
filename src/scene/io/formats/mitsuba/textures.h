#pragma once

#include "scene/io/formats/mitsuba/element.h"
#include "scene/io/importer/importer.h"

// The properties of an object that are colours or numbers, or textures of them.

namespace twinray::io::mitsuba {

Textured<Rgb> read_color(const Element& object, std::string_view name, Rgb fallback, Importer& importer);

/// Where we have no place for a texture.
Rgb read_constant_color(const Element& object, std::string_view name, Rgb fallback);

/// A colour stands for its luminance.
Textured<float> read_number(const Element& object, std::string_view name, float fallback, Importer& importer);

/// Of a <texture>. If that cannot be had, there has been a warning, and this is the fallback.
Textured<Rgb> read_texture(const Element& element, Rgb fallback, Importer& importer);

/// The image that the property "filename" names, or null if it is missing.
SharedImage read_image(const Element& object, Importer& importer);

}  // namespace twinray::io::mitsuba
