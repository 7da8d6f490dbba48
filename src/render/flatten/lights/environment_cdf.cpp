#include "render/flatten/lights/environment_cdf.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "base/math/affine.h"
#include "render/kernel/textures/texture.h"

namespace twinray {
namespace {

using Map = kernel::Environment;

/// Writes the CDF of the weights, as weights.size() + 1 values that rise from 0 to 1, and returns the sum of the
/// weights. If that is zero, the distribution is uniform.
double write_cdf(std::span<const double> weights, float* cdf) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double before = 0;
  for (const double weight : weights) {
    *cdf++ = static_cast<float>(total > 0 ? before / total : before / static_cast<double>(weights.size()));
    before += total > 0 ? weight : 1;
  }
  *cdf = 1;
  return total;
}

/// The solid angle of each cell in a row of the grid. The last row is half at one pole and half at the other.
double solid_angle_in(const Map& map, uint32_t row) {
  const glm::uvec2 size = map.grid_size();
  const auto height_at = [&](double position) { return portable::sin_cos_turns(0.5 * position / size.y).cosine; };
  const double height = row + 1 < size.y ? height_at(row + 0.5) - height_at(row + 1.5) : 2 * (1 - height_at(0.5));
  return height * 2 * pi / size.x;
}

/// Writes the mean radiance around each corner of the grid, and returns the mean over the sphere.
double write_radiances(const kernel::SceneView& scene, std::span<float> corners) {
  const kernel::ImageTexture image = scene.textures[scene.environment.texture].image;
  const glm::uvec2 size = scene.environment.grid_size();
  const uint32_t across = divide_rounding_up(image.width, size.x);
  const uint32_t down = divide_rounding_up(image.height, size.y);
  std::vector<double> row_totals(size.y);
  tbb::parallel_for(0U, size.y, [&](uint32_t row) {
    for (uint32_t column = 0; column < size.x; ++column) {
      double total = 0;
      for (uint32_t point = 0; point < across * down; ++point) {
        const Vec2 position(column * across + point % across, row * down + point / across);
        const Vec2 uv = (position + 0.5f) / Vec2(size.x * across, size.y * down);
        total += max(mean(Rgb(image.at(uv, scene.texels, scene.srgb_to_linear))), 0.0f);
      }
      row_totals[row] += corners[row * size.x + column] = static_cast<float>(min(total / (across * down), 1e37));
    }
    row_totals[row] *= solid_angle_in(scene.environment, row);
  });
  return std::accumulate(row_totals.begin(), row_totals.end(), 0.0) / (4 * pi);
}

/// The light of one region, as if it came from one direction.
struct RegionLight {
  double irradiance = 0;
  Vec3 direction{0};
};

/// Writes the CDFs within a region, from the weights at the corners.
RegionLight write_region(const Map& map, uint32_t region, std::span<float> cdf) {
  const uint32_t left = region % Map::regions_across * map.columns;
  const uint32_t top = region / Map::regions_across * map.rows;
  std::vector<double> row_weights(map.rows);
  std::vector<double> weights(map.columns);
  glm::dvec2 moment(0);
  for (uint32_t row = 0; row < map.rows; ++row) {
    const double solid_angle = solid_angle_in(map, top + row);
    for (uint32_t column = 0; column < map.columns; ++column) {
      const Vec4 corners = map.corners_of({cdf.data(), map.cdf_size()}, {left + column, top + row});
      weights[column] = (corners.x + corners.y + corners.z + corners.w) / 4 * solid_angle;
      moment += (glm::dvec2(left + column, top + row) + 0.5) * weights[column];
    }
    row_weights[row] = write_cdf(weights, &cdf[map.first_of_row(region, row)]);
  }

  const double total = write_cdf(row_weights, &cdf[map.first_of_region(region)]);
  if (!(total > 0)) return {};
  float sine = 0;
  return {total, Map::local_direction(map.uv_at(moment / total), sine)};
}

/// Stands for the cosine between a bin's normal and a region's light. Both are only near the true directions, so it is
/// never 0.
float soft_cosine(float cosine) { return max(cosine + 0.15f, 0.0f) + 0.01f; }

}  // namespace

std::vector<float> build_environment_cdf(const kernel::SceneView& scene, bool compensates) {
  const Map& map = scene.environment;
  std::vector<float> cdf(map.cdf_size());
  const std::span corners = std::span(cdf).subspan(map.first_corner());
  const double mean_radiance = write_radiances(scene, corners);
  if (compensates) {
    // Most of the mean is taken away. A little of what lies below that is kept, so that no light has a pdf of 0.
    const auto threshold = static_cast<float>(0.75 * mean_radiance);
    constexpr float kept = 0.01f;
    for (float& weight : corners) weight = max(weight - threshold, kept * weight);
  }

  std::array<RegionLight, Map::regions> lights;
  tbb::parallel_for(0U, Map::regions, [&](uint32_t region) { lights[region] = write_region(map, region, cdf); });

  tbb::parallel_for(0U, Map::bin_of_no_normal + 1, [&](uint32_t bin) {
    const Vec2 cell(bin % Map::normal_bins_across, bin / Map::normal_bins_across);
    const Vec3 normal = kernel::from_octahedral((cell + 0.5f) / float{Map::normal_bins_across});
    std::array<double, Map::regions> weights{};
    for (uint32_t region = 0; region < Map::regions; ++region) {
      const RegionLight& light = lights[region];
      weights[region] =
          light.irradiance * (bin == Map::bin_of_no_normal ? 0.5f : soft_cosine(dot(normal, light.direction)));
    }
    float* const table = &cdf[Map::first_of_bin(bin)];
    table[Map::regions + 1] = static_cast<float>(min(write_cdf(weights, table), 1e30));
  });
  return cdf;
}

std::optional<kernel::SunLight> find_sun_in_map(const kernel::SceneView& scene) {
  constexpr float largest_radius = 0.04f;
  constexpr double least_share = 0.05;

  const Map& map = scene.environment;
  const glm::uvec2 size = map.grid_size();
  const std::span corners(&scene.environment_cdf[map.first_corner()], size.x * size.y);
  const auto direction_of = [&](uint32_t corner) {
    float sine = 0;
    return Map::local_direction(map.uv_at({corner % size.x, corner / size.x}), sine);
  };
  const auto peak = static_cast<uint32_t>(std::ranges::max_element(corners) - corners.begin());
  const Vec3 axis = direction_of(peak);

  double total = 0;
  double irradiance = 0;
  DVec3 moment(0);
  for (uint32_t row = 0; row < size.y; ++row) {
    const double solid_angle = solid_angle_in(map, min(row, size.y - 2));
    const bool is_near = abs(direction_of(row * size.x).y - axis.y) < largest_radius;
    for (uint32_t corner = row * size.x; corner < (row + 1) * size.x; ++corner) {
      total += corners[corner] * solid_angle;
      if (!is_near || length(direction_of(corner) - axis) > largest_radius) continue;
      irradiance += corners[corner] * solid_angle;
      moment += DVec3(direction_of(corner)) * (corners[corner] * solid_angle);
    }
  }
  if (!(irradiance > least_share * total)) return std::nullopt;

  // The mean direction of a disc is shorter than 1 by half of its versine. Filtering widens the disc by a texel.
  const double versine = 2 * max(1 - glm::length(moment) / irradiance, 0.0) + square(double{pi} / size.y) / 3;
  return kernel::SunLight{map.from_world.transposed_times(glm::normalize(moment)),
                          {static_cast<float>(versine)},
                          Rgb(static_cast<float>(min(irradiance * map.strength, 1e30)))};
}

}  // namespace twinray
