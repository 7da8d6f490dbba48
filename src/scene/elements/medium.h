#pragma once

#include "base/field.h"
#include "scene/elements/texture.h"
#include "scene/elements/voxel_grid.h"

namespace twinray {

/// A use of a voxel grid. In a material's medium it is in the space of each node that has the material, and in the
/// environment's in that of the world.
struct Grid {
  SharedVoxels voxels;  ///< It is null if there is no grid.
  glm::mat4 matrix{1};  ///< From the voxel grid's local space.
  TexelFilter filter = TexelFilter::linear;

  explicit operator bool() const { return voxels != nullptr; }
  bool operator==(const Grid&) const = default;
};

inline std::optional<std::string> find_complaint(const Grid& grid, const Range& /*range*/) {
  const Affine transform = Affine::from_matrix(grid.matrix);
  if (abs(transform.determinant()) > 1e-36 && is_finite(transform.determinant()) &&
      is_finite(Vec3(transform.translation)))
    return std::nullopt;
  return "has a transform that is singular or not finite";
}

/// A participating medium, such as fog, smoke or a coloured liquid. The coefficients are per metre.
struct Medium {
  Rgb absorption{0};
  Rgb scattering{0};
  float anisotropy = 0;  ///< The Henyey-Greenstein parameter g. Above 0, light scatters mostly forward.

  Grid grid;         ///< It multiplies both coefficients.
  Grid albedo_grid;  ///< It multiplies the scattering, and what that takes away is absorbed.

  /// The radiance that a ray gains in a metre. It is multiplied by the first there is of the next two grids and `grid`.
  Rgb emission{0};
  Grid emission_grid;
  Grid temperature_grid;  ///< It stands for the glow of a black body.
  float kelvins = 1;      ///< The temperature where that grid is 1.

  /// Whether it has more than constant coefficients.
  bool is_detailed() const { return grid || albedo_grid || !is_zero(emission); }

  bool has_grids() const { return grid || albedo_grid || emission_grid || temperature_grid; }

  /// Applies a transform to all of its grids.
  void move_grids(const Affine& transform) {
    for (Grid* each : {&grid, &albedo_grid, &emission_grid, &temperature_grid}) {
      if (*each) each->matrix = (transform * Affine::from_matrix(each->matrix)).to_matrix();
    }
  }

  static constexpr auto fields() {
    return std::tuple{Field{"absorption", &Medium::absorption, Range{0, 1e9}, Quantity::color},
                      Field{"scattering", &Medium::scattering, Range{0, 1e9}, Quantity::color},
                      Field{"anisotropy", &Medium::anisotropy, Range{-1, 1, true}},
                      Field{"grid", &Medium::grid},
                      Field{"albedo_grid", &Medium::albedo_grid},
                      Field{"emission", &Medium::emission, Range{0, 1e18}, Quantity::color},
                      Field{"emission_grid", &Medium::emission_grid},
                      Field{"temperature_grid", &Medium::temperature_grid},
                      Field{"kelvins", &Medium::kelvins, Range{1e-9, 1e9}}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (emission_grid && temperature_grid)
      return FieldProblem{"temperature_grid", "cannot be combined with \"emission_grid\""};
    return std::nullopt;
  }

  bool operator==(const Medium&) const = default;
};

}  // namespace twinray
