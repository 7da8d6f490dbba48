#pragma once

#include "scene/elements/mesh.h"

// Edits of the curves and the points in a mesh's arrays. The points are counted through all of the strands.

namespace twinray::viewer {

/// Returns a short, smooth strand, for the Add menu.
SharedMesh sample_curve();

/// Returns a few strands of one point each, for the Add menu.
SharedMesh sample_points();

float largest_radius_of(const MeshData& curves);

/// Scales all the radii, which keeps any taper. If they are all 0, they become equal.
void set_largest_radius(MeshData& curves, float radius);

/// Inserts a point after this one, with its attributes. It lies halfway to the next or, at the end of a strand, a step
/// further on. A strand of one point is a sphere, and gets another sphere beside it.
void insert_point_after(MeshData& curves, uint32_t point);

/// Removes a point, and its strand if it has no other. Throws InputError if it is the only point.
void remove_point(MeshData& curves, uint32_t point);

}  // namespace twinray::viewer
