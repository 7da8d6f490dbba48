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
  // MIS compensation leaves a part of the map to BSDF sampling, which Strategy::lights does without.
  const bool compensates = strategy != Strategy::lights;
  const bool has_new_cdf = std::exchange(compensates_, compensates) != compensates;
  if (has_new_cdf) {
    cdfs_.release(std::exchange(map_.cdf, {}));
    for (StoredMap& map : earlier_maps_) cdfs_.release(std::exchange(map.cdf, {}));
  }

  const Environment before = std::exchange(environment_, environment);
  if (environment.sky == before.sky && environment.image == before.image) return has_new_cdf && map_.image != nullptr;

  sky_ = environment.sky ? bake_sky(*environment.sky) : BakedSky{};
  switch_to(environment.sky ? std::make_shared<const TextureImage>(texels_of(sky_.radiance)) : environment.image,
            before.image != nullptr);
  return true;
}

void EnvironmentFlattener::switch_to(const SharedImage& image, bool keeps_present) {
  keeps_present ? earlier_maps_.push_front(map_) : cdfs_.release(map_.cdf);
  map_ = {image};
  if (const auto known = std::ranges::find(earlier_maps_, image, &StoredMap::image); known != earlier_maps_.end()) {
    map_ = *known;
    earlier_maps_.erase(known);
  }

  uint64_t bytes = 0;
  earlier_maps_.remove_if([&](const StoredMap& map) {
    // A map that only this list and the texture store refer to can never be asked for again.
    const bool is_orphan = map.image.use_count() <= 2;
    if (!is_orphan) bytes += map.image->texels().bytes.size() + map.cdf.count * sizeof(float);
    const bool is_dropped = is_orphan || bytes > spare_bytes_;
    if (is_dropped) cdfs_.release(map.cdf);
    return is_dropped;
  });
}

void EnvironmentFlattener::add_texture(TextureStore& textures) {
  texture_ =
      map_.image ? textures.add(Texture{.image = map_.image, .wrap_v = Wrap::clamp}, TextureUse::color) : kernel::none;
  for (const StoredMap& map : earlier_maps_) textures.keep(map.image);
}

void EnvironmentFlattener::flatten(FlatScene& flat) {
  kernel::Environment& flat_environment = flat.constants.environment;
  flat_environment = {.color = environment_.color * environment_.strength};
  if (const SharedImage& image = map_.image) {
    const glm::dmat3 axes = to_world(environment_).linear;
    flat_environment.strength = environment_.strength;
    flat_environment.texture = texture_;
    flat_environment.from_world = {axes[0], axes[1], axes[2]};
    flat_environment.columns =
        divide_rounding_up(min(image->texels().width, max_cdf_columns), kernel::Environment::regions_across);
    flat_environment.rows =
        divide_rounding_up(min(image->texels().height, max_cdf_rows), kernel::Environment::regions_down);
  }
  if (map_.image && map_.cdf.count == 0) {
    const std::vector<float> cdf = build_environment_cdf(flat.view(), compensates_);
    map_.cdf = cdfs_.allocate(static_cast<uint32_t>(cdf.size()));
    cdfs_.array().write(map_.cdf, [&](uint32_t index) { return cdf[index]; });
  }
  flat.constants.first_environment_cdf = map_.cdf.first;
}

std::optional<SunLight> EnvironmentFlattener::sun() const {
  if (!environment_.sky) return std::nullopt;
  return SunLight{sky_.sun_irradiance * environment_.strength, to_world(environment_).linear * -DVec3(sky_.to_sun),
                  environment_.sky->sun_angle};
}

}  // namespace twinray
