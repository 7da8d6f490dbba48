#include "app/viewer/edit/media.h"

#include <algorithm>
#include <array>

namespace twinray::viewer {
namespace {

constexpr std::array grid_members{&Medium::grid, &Medium::albedo_grid, &Medium::emission_grid,
                                  &Medium::temperature_grid};

/// Returns a shape's AABB in the space of its node.
Bounds local_bounds_of(const Shape& shape) {
  const auto of_unit_shape = []<typename Kind>(const Kind& kind) -> Bounds {
    if constexpr (IsAnalytic<Kind>) {
      return {-Kind::analytic.half_size(), Kind::analytic.half_size()};
    } else if constexpr (HasFields<Kind>) {
      return Kind::unit_mesh()->bounds();
    } else {
      return kind->bounds();
    }
  };
  return Affine::scaling(scale_of(shape)).bounds(std::visit(of_unit_shape, shape));
}

}  // namespace

float density_of(const Medium& medium) { return max_component(medium.absorption + medium.scattering); }

void set_density(Medium& medium, float density) {
  const float before = density_of(medium);
  if (before > 0) density = max(density, 1e-9f);  // At 0 the albedo would be lost.
  medium.absorption = before > 0 ? medium.absorption / before * density : Rgb(0);
  medium.scattering = before > 0 ? medium.scattering / before * density : Rgb(density);
}

void adapt_to_new_grids(const Medium& before, Medium& edited) {
  constexpr float thin_smoke = 4;
  constexpr float dullest_glow_kelvins = 800;
  constexpr float flame_kelvins = 1500;
  const auto is_new = [&](Grid Medium::* member) { return edited.*member && !(before.*member); };
  for (const auto member : grid_members) {
    if (is_new(member)) (edited.*member).matrix = before.grid.matrix;
  }
  if ((is_new(&Medium::grid) || is_new(&Medium::albedo_grid)) && density_of(edited) == 0)
    set_density(edited, thin_smoke);
  if ((is_new(&Medium::emission_grid) || is_new(&Medium::temperature_grid)) && is_zero(edited.emission))
    edited.emission = Rgb(1);
  if (is_new(&Medium::emission_grid)) edited.temperature_grid = {};
  if (is_new(&Medium::temperature_grid)) {
    edited.emission_grid = {};
    const float hottest = edited.temperature_grid.voxels->most();
    if (hottest > 0 && hottest * edited.kelvins <= dullest_glow_kelvins)
      edited.kelvins = min(flame_kelvins / hottest, 1e9f);
  }
}

void fit_grids(Medium& medium, const Shape& shape) {
  const auto* first = std::ranges::find_if(grid_members, [&](auto member) { return bool{medium.*member}; });
  if (first == grid_members.end()) return;
  const Grid& grid = medium.**first;
  const Bounds from = Affine::from_matrix(grid.matrix).bounds(grid.voxels->bounds());
  const Bounds to = local_bounds_of(shape);
  const double factor = min_component(to.size() / from.size());
  if (!(factor > 0)) return;  // A flat shape holds no medium.
  medium.move_grids({glm::dmat3(factor), DVec3(to.center()) - DVec3(from.center()) * factor});
}

}  // namespace twinray::viewer
