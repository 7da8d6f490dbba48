#pragma once

#include "scene/io/formats/mitsuba/element.h"

// These functions read an object's properties that are colours or numbers, or textures of them.

namespace twinray::io::mitsuba {

Textured<Rgb> read_color(const Element& object, std::string_view name, Rgb fallback);

/// Reads a colour for a parameter of ours that cannot be textured. A texture becomes grey, with a warning.
Rgb read_constant_color(const Element& object, std::string_view name, Rgb fallback);

/// Reads a number or a texture of numbers. A colour stands for its luminance.
Textured<float> read_number(const Element& object, std::string_view name, float fallback);

/// Reads a <texture>. If it is unsupported or its image is missing, this warns and returns the fallback.
Textured<Rgb> read_texture(const Element& element, Rgb fallback);

/// Returns the image that the property "filename" names, or null if it is missing.
SharedImage read_image(const Element& object);

}  // namespace twinray::io::mitsuba
