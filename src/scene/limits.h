#pragma once

#include "base/field.h"

/// What a scene may hold. Anything larger is refused before memory is spent on it.
namespace twinray::limits {

inline constexpr uint32_t image_side = 1U << 16;
inline constexpr uint32_t pixels = 1U << 28;
inline constexpr uint32_t samples_per_pixel = 1U << 31;
inline constexpr uint32_t bounces = 1U << 16;

/// Levels of nodes, through children, instances and included files together.
inline constexpr uint32_t nesting = 256;

/// Nodes, with each counted as often as instancing repeats it.
inline constexpr uint32_t placed_nodes = 1U << 25;

/// Triangles in memory: a mesh counts once, however often it is instanced.
inline constexpr uint32_t triangles = 1U << 29;

/// Lights, with every emitting triangle of every instance counted.
inline constexpr uint32_t lights = 1U << 26;

/// Squared areas must not overflow a float.
inline constexpr float coordinate = 1e9f;

inline constexpr Range positions{-coordinate, coordinate};
inline constexpr Range sizes{0, coordinate};

}  // namespace twinray::limits
