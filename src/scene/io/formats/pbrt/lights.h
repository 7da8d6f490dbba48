#pragma once

#include "scene/io/formats/pbrt/shapes.h"
#include "scene/io/formats/pbrt/textures.h"

// pbrt's film multiplies the image by a gain. Here each light is multiplied by it instead.

namespace twinray::io::pbrt {

/// Adds a LightSource to the contents' nodes or to their environment.
void read_light(const Statement& light, const Affine& to_world, float gain, const Document& document,
                FileContents& contents);

/// Sets the material's emission from an AreaLightSource.
void read_area_light(const Statement& light, float gain, const Geometry& geometry, Textures& textures,
                     const Document& document, Material& material);

}  // namespace twinray::io::pbrt
