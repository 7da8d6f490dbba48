#pragma once

#include "scene/graph/scene.h"
#include "scene/query/placement.h"

// Finding the glass that shadow rays can pass.

namespace twinray {

/// How a material may transmit light without blurring it.
enum class Clearness : uint8_t { none, thin_wall, solid };

/// Returns the clearness of one BSDF. A Mix has none of its own.
Clearness clearness_of(const BsdfParams& bsdf_params);

/// The kinds of clear glass that a scene draws.
struct ClearGlass {
  bool has_thin_walls = false;
  bool has_solids = false;
  bool has_panes = false;  ///< Solids whose surface is mostly flat, and which may thus have parallel faces.
};

ClearGlass find_clear_glass(const Scene& scene, const Placements& placements);

}  // namespace twinray
