#pragma once

#include "scene/graph/scene.h"

namespace twinray::io {

/// Returns the environment that lights a model with no lights: a grey backdrop and three soft boxes, placed for an
/// automatic camera. It has no colour, and a white surface that faces the camera comes out just short of white.
Environment studio();

/// The name of the floor that put_on_white() adds.
inline constexpr std::string_view studio_floor = "studio floor";

/// Makes a catalogue shot of a scene: it gets a white background, a floor that catches its contact shadow, and the tone
/// curve that keeps its colours.
void put_on_white(Scene& scene);

}  // namespace twinray::io
