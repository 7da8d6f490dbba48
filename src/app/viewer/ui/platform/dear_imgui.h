#pragma once

#include "base/math/vector.h"

// Dear ImGui, with its vectors converting to and from ours. Include it through this header alone.

#define IM_VEC2_CLASS_EXTRA                                  \
  ImVec2(twinray::Vec2 vector) : x(vector.x), y(vector.y) {} \
  operator twinray::Vec2() const { return {x, y}; }

#include <imgui.h>
#include <imgui_stdlib.h>
