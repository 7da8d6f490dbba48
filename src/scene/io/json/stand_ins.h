#pragma once

#include "scene/io/json/entry.h"
#include "scene/io/warnings.h"
#include "scene/light.h"
#include "scene/material.h"

// Version 1 of scene.json has keys for things that the renderer cannot draw: rough and principled surfaces, media and
// images. These functions are take_fields() with such keys checked, and replaced by the nearest thing that it can.

namespace twinray::io::json {

void take_fields_or_stand_ins(Object& object, Scatterer& scatterer, Warnings& warnings);
void take_fields_or_stand_ins(Object& object, Environment& environment, Warnings& warnings);

}  // namespace twinray::io::json
