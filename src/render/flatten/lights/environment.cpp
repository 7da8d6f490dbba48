#include "render/flatten/lights/environment.h"

#include <numeric>

#include "scene/graph/node.h"

namespace twinray {
namespace {

/// The largest grid for importance sampling. A finer CDF would cost more in memory than it saves in noise.
constexpr uint32_t max_cdf_columns = 2048;
constexpr uint32_t max_cdf_rows = 1024;

Affine to_world(const Environment& environment) {
  return to_affine(Pose{.rotate = environment.orientation}) * Affine::rotation({0, 1, 0}, environment.rotation);
}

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

}  // namespace

bool EnvironmentFlattener::update(const Environment& environment) {
  const bool has_map_changed = environment.sky != environment_.sky || environment.image != environment_.image;
  environment_ = environment;
  if (!has_map_changed) return false;
  sky_ = environment.sky ? bake_sky(*environment.sky) : BakedSky{};
  image_ = environment.sky ? std::make_shared<const TextureImage>(texels_of(sky_.radiance)) : environment.image;
  is_cdf_current_ = false;
  return true;
}

void EnvironmentFlattener::add_texture(TextureStore& textures) {
  texture_ =
      image_ ? textures.add(Texture{.image = image_, .wrap_v = Wrap::clamp}, TextureStore::Use::color) : kernel::none;
}

void EnvironmentFlattener::flatten(FlatScene& flat) {
  kernel::Environment& flat_environment = flat.constants.environment;
  flat_environment = {.color = environment_.color * environment_.strength};
  if (image_) {
    const glm::dmat3 axes = to_world(environment_).linear;
    flat_environment.strength = environment_.strength;
    flat_environment.texture = texture_;
    flat_environment.from_world = {axes[0], axes[1], axes[2]};
    flat_environment.columns = min(image_->texels().width, max_cdf_columns);
    flat_environment.rows = min(image_->texels().height, max_cdf_rows);
  }
  if (!std::exchange(is_cdf_current_, true)) build_cdf(flat);
}

std::optional<SunLight> EnvironmentFlattener::sun() const {
  if (!environment_.sky) return std::nullopt;
  return SunLight{sky_.sun_irradiance * environment_.strength, to_world(environment_).linear * -DVec3(sky_.to_sun),
                  environment_.sky->sun_angle};
}

void EnvironmentFlattener::build_cdf(FlatScene& flat) {
  mean_texel_ = 0;
  if (!image_) return flat.arrays.environment_cdf.resize(0);
  const kernel::SceneView scene = flat.view();
  const kernel::Environment& grid = scene.environment;
  const kernel::ImageTexture image = scene.textures[texture_].image;

  // Points half a texel apart give the exact mean of the filtered image over a cell that is one texel.
  const uint32_t across = 2 * divide_rounding_up(image.width, grid.columns);
  const uint32_t down = 2 * divide_rounding_up(image.height, grid.rows);
  const auto mean_in_cell = [&](uint32_t column, uint32_t row) {
    double total = 0;
    for (uint32_t point = 0; point < across * down; ++point) {
      const Vec2 position(column * across + point % across, row * down + point / across);
      const Vec2 uv = (position + 0.5f) / Vec2(grid.columns * across, grid.rows * down);
      total += max(mean(Rgb(image.at(uv, scene.texels, scene.srgb_to_linear))), 0.0f);
    }
    return total / (across * down);
  };

  std::vector<float> cdf(grid.first_of_row(grid.rows));
  std::vector<double> row_weights(grid.rows);
  tbb::parallel_for(0U, grid.rows, [&](uint32_t row) {
    std::vector<double> weights(grid.columns);
    for (uint32_t column = 0; column < grid.columns; ++column) weights[column] = mean_in_cell(column, row);
    const auto height_at = [&](uint32_t edge) { return portable::sin_cos_turns(0.5 * edge / grid.rows).cosine; };
    const double share_of_sphere = (height_at(row) - height_at(row + 1)) / 2 / grid.columns;
    row_weights[row] = write_cdf(weights, &cdf[grid.first_of_row(row)]) * share_of_sphere;
  });
  mean_texel_ = write_cdf(row_weights, cdf.data());
  flat.arrays.environment_cdf.assign(cdf);
}

}  // namespace twinray
