#include "render/flatten/lights/environment.h"

#include "render/flatten/lights/environment_cdf.h"
#include "scene/graph/node.h"

namespace twinray {
namespace {

/// The largest grid for importance sampling. A finer CDF would cost more in memory than it saves in noise.
constexpr uint32_t max_cdf_columns = 2048;
constexpr uint32_t max_cdf_rows = 1024;

Affine to_world(const Environment& environment) {
  return to_affine(Pose{.rotate = environment.orientation}) * Affine::rotation({0, 1, 0}, environment.rotation);
}

}  // namespace

bool EnvironmentFlattener::update(const Environment& environment, Strategy strategy) {
  // MIS compensation leaves a part of the map to BSDF sampling, so it needs that.
  if (std::exchange(compensates_, strategy != Strategy::lights) != (strategy != Strategy::lights))
    is_cdf_current_ = false;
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
    flat_environment.columns =
        divide_rounding_up(min(image_->texels().width, max_cdf_columns), kernel::Environment::regions_across);
    flat_environment.rows =
        divide_rounding_up(min(image_->texels().height, max_cdf_rows), kernel::Environment::regions_down);
  }
  if (!std::exchange(is_cdf_current_, true))
    flat.arrays.environment_cdf.assign(image_ ? build_environment_cdf(flat.view(), compensates_)
                                              : std::vector<float>());
}

std::optional<SunLight> EnvironmentFlattener::sun() const {
  if (!environment_.sky) return std::nullopt;
  return SunLight{sky_.sun_irradiance * environment_.strength, to_world(environment_).linear * -DVec3(sky_.to_sun),
                  environment_.sky->sun_angle};
}

}  // namespace twinray
