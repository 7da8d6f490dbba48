#pragma once

#include "scene/elements/medium.h"
#include "scene/elements/shape.h"

// Edits of a participating medium that change several of its fields together.

namespace twinray::viewer {

/// Returns the extinction coefficient of the channel that has the highest.
float density_of(const Medium& medium);

/// Scales the absorption and the scattering, which keeps the albedo. An empty medium becomes white smoke.
void set_density(Medium& medium, float density);

/// Makes the grids that `edited` has and `before` lacks visible. They are placed as the density grid is, and a
/// coefficient that they would multiply is raised from zero. A temperature grid and an emission grid replace each
/// other.
void adapt_to_new_grids(const Medium& before, Medium& edited);

/// Moves and uniformly scales all the grids, so that the first lies in the middle of the shape's AABB and fills it.
void fit_grids(Medium& medium, const Shape& shape);

}  // namespace twinray::viewer
