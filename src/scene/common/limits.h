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

/// Motion-blur keys, of all shapes and lights together.
inline constexpr uint32_t motion_keys = 1U << 26;

/// Levels of materials that are mixes of mixes.
inline constexpr uint32_t mixing = 8;

/// Materials that enclose a solid, in a scene that has media or priorities.
inline constexpr uint32_t solids = (1U << 16) - 1;

/// Bytes of all textures together, once decoded.
inline constexpr uint64_t texel_bytes = uint64_t{12} << 30;

/// The nodes of one texture graph, with each counted as often as it is used.
inline constexpr uint32_t texture_nodes = 2048;
/// The control points of one shape of curves.
inline constexpr uint32_t curve_points = 1U << 26;
/// The triangles that subdivision makes, in all.
inline constexpr uint32_t subdivided_triangles = 1U << 26;
/// The voxels along a side of a grid, and the bytes of all grids together, as they are stored.
inline constexpr uint32_t grid_side = 1U << 14;
inline constexpr uint64_t grid_bytes = uint64_t{12} << 30;

/// A file that is placed with changes shares nothing with the rest of the scene. So where such files nest, and each
/// places the next twice, the readings double with every level.
inline constexpr uint32_t nested_rereadings = 1U << 14;

/// The largest magnitude of a coordinate. It keeps squared areas from overflowing a float.
inline constexpr float coordinate = 1e9f;

/// The classes that nodes may have. Floats hold these exactly.
inline constexpr Range classes{1, 1 << 24};

inline constexpr Range positions{-coordinate, coordinate};
inline constexpr Range sizes{0, coordinate};
inline constexpr Range lengths{1e-9, coordinate};

inline constexpr uint32_t light_groups = 32;  ///< Besides the standard ones.

}  // namespace twinray::limits
