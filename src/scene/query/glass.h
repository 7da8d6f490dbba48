#pragma once

#include <map>

#include "scene/graph/scene.h"
#include "scene/query/placement.h"
#include "scene/query/touching_solids.h"

// Finding a scene's glass, and telling apart the kinds that light is found through in different ways.

namespace twinray {

/// How a material may transmit light without blurring it.
enum class Clearness : uint8_t { none, thin_wall, solid };

/// Returns the clearness of one BSDF. A Mix has none of its own.
Clearness clearness_of(const BsdfParams& bsdf_params);

/// What a material, or any part of its Mix, may be as glass.
struct GlassTraits {
  bool is_clear_wall = false;
  bool is_clear_solid = false;  ///< The invisible boundary of a medium does not count.
  bool refracts = false;        ///< It bounds a solid, however rough, and is not invisible.

  /// If it is slightly rough or bumpy, the range of the angles by which a sheet of it scatters light, in radians.
  float least_blur = infinity, most_blur = 0;

  bool is_glass() const { return *this != GlassTraits(); }
  bool operator==(const GlassTraits&) const = default;
};

/// Returns the traits of each of a scene's materials.
std::vector<GlassTraits> glass_traits_of(const Scene& scene);

/// A shape of glass that is drawn.
struct GlassShape {
  const PlacedShape* placed;
  GlassTraits traits;
  bool has_flat_faces;  ///< It is found only for a shape that refracts, and which may then have parallel faces.
};

struct SceneGlass {
  std::vector<GlassShape> shapes;

  // The kinds of clear glass among them, which shadow rays can pass.
  bool has_thin_walls = false;
  bool has_solids = false;
  bool has_panes = false;

  bool has_touching_solids = false;

  /// Whether the camera may see a background through any of it.
  bool may_show_background(TransparentGlass kinds) const {
    const auto may_be_clear = [](const GlassShape& shape) { return shape.traits.least_blur < infinity; };
    return kinds != TransparentGlass::none &&
           (has_thin_walls ||
            (kinds == TransparentGlass::all && (has_solids || std::ranges::any_of(shapes, may_be_clear))));
  }
};

/// Finds the glass in a scene. It remembers what it has found of the meshes, and reads them again only if the glass has
/// changed.
class GlassFinder {
 public:
  /// The result points into `placements`.
  SceneGlass find(const Placements& placements, std::span<const GlassTraits> materials);

 private:
  std::map<SharedMesh, bool> has_flat_faces_;
  std::vector<PlacedSolid> solids_;
  bool has_touching_solids_ = false;
};

}  // namespace twinray
