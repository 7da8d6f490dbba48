#pragma once

#include <list>
#include <map>

#include <vector>
#include "render/flatten/refine/subdivision.h"
#include "scene/query/refinement.h"

namespace twinray {

/// Subdivides and displaces shapes, and keeps the results for as long as they are wanted.
class Refiner {
 public:
  /// Gives the shapes that have a Refinement their meshes, which last until the next call. Throws InputError past the
  /// limit, before any work.
  void supply(const Scene& scene, std::span<PlacedShape> shapes);

 private:
  /// What a displacement depends on.
  struct Displacement {
    Textured<float> height;
    float midlevel = 0;
    DVec3 size{1};            ///< From the shape's own space to its node's.
    Affine world_from_shape;  ///< It is the identity unless the texture reads the world.

    bool operator==(const Displacement&) const = default;
  };

  struct Result {
    std::vector<Displacement> displacements;
    std::vector<SharedMesh> meshes;
  };

  /// Meshes that are subdivided as one, with their levels and their crease angle.
  using Cages = std::tuple<std::vector<SharedMesh>, uint32_t, float>;

  static Displacement displacement_of(const Scene& scene, const PlacedShape& shape, const Refinement& refinement);
  static void displace(WeldedMesh& mesh, std::span<const SharedMesh> cages,
                       std::span<const Displacement> displacements);
  static std::vector<SharedMesh> refine(const Cages& cages, std::span<const Displacement> displacements);

  std::map<Cages, std::list<Result>> results_;
};

}  // namespace twinray
