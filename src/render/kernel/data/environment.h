#pragma once

#include "base/math/span.h"
#include "render/kernel/data/light_sample.h"
#include "render/kernel/sampling/warp.h"

namespace twinray::kernel {

/// The binary search that inverts a CDF. Among the `count` ascending values that start at the index `first`, it returns
/// the index of the last one that is not above `key`. `values[first]` must not be above `key`.
template <typename T>
TWINRAY_HD uint32_t last_not_above(Span<const T> values, uint32_t first, uint32_t count, T key) {
  for (; count > 1; count -= count / 2) {
    if (values[first + count / 2] <= key) first += count / 2;
  }
  return first;
}

/// The radiance of rays that leave the scene: a colour, plus an optional equirectangular environment map. In its local
/// space the middle of the map faces -Z, its right half +X and its top +Y.
///
/// The map is importance sampled in two steps. It is cut into a few large regions, and one of them is chosen by how
/// much it lights a surface with the receiver's normal. That choice uses a random number of its own, which is well
/// stratified, so a sun in the map gets almost exactly its share of a pixel's samples. A cell of a grid over the region
/// is chosen next, and then a point in the cell, from a bilinear density. The grid is shifted by half a cell, and wraps
/// around both ways, so that its corners are the centres of texels. The density then follows the filtered image, even
/// in a sun that is a single texel.
///
/// The parameter `cdf` holds these tables, in which each CDF runs from 0 to 1:
///
///   for each bin of normals, and then for no normal:  the CDF of the regions, followed by the irradiance
///   for each region:                                  the marginal CDF of its rows, and then the CDF of each row
///   for each cell of the whole map, row by row:       the weight at its top left corner
struct Environment {
  static constexpr uint32_t regions_across = 16, regions_down = 8;
  static constexpr uint32_t regions = regions_across * regions_down;

  /// Normals are binned on an octahedral map with this many bins along a side.
  static constexpr uint32_t normal_bins_across = 16;
  static constexpr uint32_t bin_of_no_normal = square(normal_bins_across);

  Rgb color{0};
  float strength = 0;  ///< Multiplies the map.
  uint32_t texture = none;
  Matrix3 from_world{};
  /// The size of the grid of cells in one region.
  uint32_t columns = 0, rows = 0;

  /// The point of the map that a direction faces.
  struct MapPoint {
    Vec2 uv;
    float sine;  ///< The sine of the polar angle, which is measured from +Y.
  };

  TWINRAY_HD MapPoint map_point(Vec3 direction) const {
    const Vec3 local = from_world * direction;
    const float sine = sqrt(fma(local.x, local.x, square(local.z)));
    return {{fma(portable::atan2(local.x, -local.z), inv_pi / 2, 0.5f), portable::atan2(sine, local.y) * inv_pi}, sine};
  }

  /// The direction, in local space, that faces a point of the map.
  TWINRAY_HD static Vec3 local_direction(Vec2 uv, float& sine) {
    const auto polar = portable::sin_cos_turns(uv.y / 2);
    const Vec2 around = on_circle(sine = polar.sine, uv.x);
    return {-around.y, polar.cosine, around.x};
  }

  /// The bin of a receiver's normal, which is in world space. It is zero if light comes from all sides.
  TWINRAY_HD uint32_t bin_of(Vec3 normal) const {
    if (is_zero(normal)) return bin_of_no_normal;
    const Vec2 point = to_octahedral(from_world * normal);
    return index_of(point.y, normal_bins_across) * normal_bins_across + index_of(point.x, normal_bins_across);
  }

  /// An estimate of the irradiance that sample() is to find, which leaves out what BSDF sampling finds well.
  TWINRAY_HD float irradiance(Span<const float> cdf, uint32_t bin) const {
    return strength * cdf[first_of_bin(bin) + regions + 1];
  }

  /// The density, per solid angle, with which sample() picks this point.
  TWINRAY_HD float pdf(Span<const float> cdf, uint32_t bin, MapPoint point) const {
    const Vec2 shifted = point.uv * Vec2(grid_size()) - 0.5f;
    const Vec2 position(shifted.x < 0 ? shifted.x + static_cast<float>(grid_size().x) : shifted.x,
                        shifted.y < 0 ? shifted.y + static_cast<float>(grid_size().y) : shifted.y);
    const auto whole = [](float along, uint32_t count) {
      return along > 0 ? min(static_cast<uint32_t>(along), count - 1) : 0;
    };
    const glm::uvec2 cell(whole(position.x, grid_size().x), whole(position.y, grid_size().y));
    const uint32_t region = cell.y / rows * regions_across + cell.x / columns;
    const uint32_t row = cell.y % rows;
    const UVec3 entries(first_of_bin(bin) + region, first_of_region(region) + row,
                        first_of_row(region, row) + cell.x % columns);
    return density(cdf, entries, point.sine) * BilinearPatch::of(corners_of(cdf, cell)).pdf(position - Vec2(cell));
  }

  /// Samples a direction. The sample's weight is for a radiance of 1, and its `coordinates` are the UVs in the map.
  TWINRAY_HD LightSample sample(Span<const float> cdf, uint32_t bin, Vec3 from, Vec2 random, float choice) const {
    const uint32_t region = last_not_above(cdf, first_of_bin(bin), regions, choice) - first_of_bin(bin);
    const uint32_t row = last_not_above(cdf, first_of_region(region), rows, random.y) - first_of_region(region);
    const uint32_t column =
        last_not_above(cdf, first_of_row(region, row), columns, random.x) - first_of_row(region, row);
    const UVec3 entries(first_of_bin(bin) + region, first_of_region(region) + row, first_of_row(region, row) + column);
    const auto within = [&](uint32_t index, float key) { return (key - cdf[index]) / (cdf[index + 1] - cdf[index]); };
    const glm::uvec2 cell(region % regions_across * columns + column, region / regions_across * rows + row);
    const BilinearPatch patch = BilinearPatch::of(corners_of(cdf, cell));
    const Vec2 in_cell = patch.sample({within(entries.z, random.x), within(entries.y, random.y)});
    const Vec2 uv = uv_at(Vec2(cell) + in_cell);
    float sine = 0;
    const Vec3 direction = from_world.transposed_times(local_direction(uv, sine));
    const float pdf = density(cdf, entries, sine) * patch.pdf(in_cell);
    if (!(pdf > 0x1p-100f)) return {};
    return {direction, Rgb(1 / pdf), pdf, {from, direction}, {uv, 0}};
  }

  /// The number of cells across and down the whole map.
  TWINRAY_HD glm::uvec2 grid_size() const { return {regions_across * columns, regions_down * rows}; }

  /// The UVs of a position on the grid, which is in cells.
  TWINRAY_HD Vec2 uv_at(Vec2 position) const {
    const Vec2 uv = (position + 0.5f) / Vec2(grid_size());
    return {uv.x > 1 ? uv.x - 1 : uv.x, uv.y > 1 ? uv.y - 1 : uv.y};
  }

  /// The weights at a cell's corners, in the order of BilinearPatch.
  TWINRAY_HD Vec4 corners_of(Span<const float> cdf, glm::uvec2 cell) const {
    const uint32_t right = cell.x + 1 < grid_size().x ? cell.x + 1 : 0;
    const uint32_t top = first_corner() + cell.y * grid_size().x;
    const uint32_t bottom = cell.y + 1 < grid_size().y ? top + grid_size().x : first_corner();
    return {cdf[top + cell.x], cdf[top + right], cdf[bottom + cell.x], cdf[bottom + right]};
  }

  // The indices in `cdf` at which its tables start.
  TWINRAY_HD static uint32_t first_of_bin(uint32_t bin) { return bin * (regions + 2); }
  TWINRAY_HD uint32_t first_of_region(uint32_t region) const {
    return first_of_bin(bin_of_no_normal + 1) + region * (rows + 1 + rows * (columns + 1));
  }
  TWINRAY_HD uint32_t first_of_row(uint32_t region, uint32_t row) const {
    return first_of_region(region) + rows + 1 + row * (columns + 1);
  }

  TWINRAY_HD uint32_t first_corner() const { return first_of_region(regions); }
  TWINRAY_HD uint32_t cdf_size() const { return first_corner() + regions * columns * rows; }

  bool operator==(const Environment&) const = default;

 private:
  TWINRAY_HD static uint32_t index_of(float fraction, uint32_t count) {
    return min(static_cast<uint32_t>(clamp(fraction, 0.0f, 1.0f) * static_cast<float>(count)), count - 1);
  }

  /// `entries` are the indices in `cdf` of a region, of a row in that, and of a cell in that.
  TWINRAY_HD float density(Span<const float> cdf, UVec3 entries, float sine) const {
    const auto width = [&](uint32_t index) { return cdf[index + 1] - cdf[index]; };
    const float probability = width(entries.x) * width(entries.y) * width(entries.z);
    return sine > 0x1p-30f ? probability * static_cast<float>(regions * rows * columns) / (2 * square(pi) * sine) : 0;
  }
};

}  // namespace twinray::kernel
