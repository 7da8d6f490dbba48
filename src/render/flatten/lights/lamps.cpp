#include "render/flatten/lights/lamps.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/in_quotes.h"
#include "render/flatten/shading/texture_store.h"
#include "render/kernel/textures/plain_texture.h"
#include "scene/query/lamp_shape.h"

namespace twinray {
namespace {

/// Stores the candelas of an IES profile, unless the list has them already.
const LightList::Profile& store_profile(const SharedImage& image, LightList& list) {
  const auto [entry, is_new] = list.profiles.try_emplace(image);
  if (!is_new) return entry->second;
  const Texels& texels = image->texels();
  if (texels.channels != 1 || texels.depth != TexelDepth::real)
    throw InputError("\"ies\" must be an IES file, which " + in_quotes(image->name()) + " is not");
  const std::span values(reinterpret_cast<const float*>(texels.bytes.data()), size_t{texels.width} * texels.height);
  LightList::Profile& profile =
      entry->second = {static_cast<uint32_t>(list.profile_values.size()), std::ranges::max(values), 0};
  list.profile_values.insert(list.profile_values.end(), values.begin(), values.end());
  for (uint32_t row = 0; row < texels.height; ++row) {
    const std::span cells = values.subspan(size_t{row} * texels.width, texels.width);
    const double sine = portable::sin_cos_degrees((row + 0.5) * 180 / texels.height).sine;
    profile.mean += std::accumulate(cells.begin(), cells.end(), 0.0) * sine * std::numbers::pi / 2 /
                    static_cast<double>(values.size());
  }
  return profile;
}

void set_size(kernel::SphereLamp& lamp, const Texels& texels) {
  if (max(texels.width, texels.height) > 16384)
    throw InputError("a light's image has a limit of 16384 pixels along a side");
  lamp.rows = texels.height & 0x7fff;
  lamp.columns = texels.width & 0x7fff;
}

/// Stores the linear colours of an image that a spot projects, unless the list has them already.
const LightList::Profile& store_image(const SharedImage& image, LightList& list) {
  const auto [entry, is_new] = list.images.try_emplace(image);
  if (!is_new) return entry->second;
  const uint32_t width = image->texels().width;
  const uint32_t height = image->texels().height;
  FlatArrays arrays;
  TextureStore textures(arrays);
  const uint32_t index = textures.add(Texture{.image = image, .filter = TexelFilter::nearest}, TextureUse::color);
  textures.commit();
  const kernel::SceneView view = kernel::view_of(arrays, {});

  LightList::Profile& stored = entry->second = {static_cast<uint32_t>(list.profile_values.size()), 0, 0};
  for (uint32_t texel = 0; texel < width * height; ++texel) {
    const Rgb color(
        pattern_at(view, index, (Vec2(glm::uvec2(texel % width, texel / width)) + 0.5f) / Vec2(width, height)));
    list.profile_values.insert(list.profile_values.end(), {color.x, color.y, color.z});
    stored.peak = max(stored.peak, max_component(color));
    stored.mean += double{mean(color)} / width / height;
  }
  return stored;
}

void add_lamp_nodes(std::span<uint32_t> lights, const LightList& list, std::vector<kernel::LampNode>& nodes) {
  Bounds centers;
  for (const uint32_t light : lights) centers.extend(Bounds{list.clusters[light].center, list.clusters[light].center});
  float radius = 0;
  for (const uint32_t light : lights)
    radius = max(radius, length(list.clusters[light].center - centers.center()) + list.clusters[light].radius);
  const size_t own = nodes.size();
  nodes.push_back({centers.center(), radius * 1.001f, 0, lights.size() == 1 ? lights.front() : kernel::none});
  if (lights.size() > 1) {
    const Vec3 size = centers.size();
    const int axis = size.x >= max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    std::ranges::stable_sort(lights, {}, [&](uint32_t light) { return list.clusters[light].center[axis]; });
    add_lamp_nodes(lights.first(lights.size() / 2), list, nodes);
    add_lamp_nodes(lights.subspan(lights.size() / 2), list, nodes);
  }
  nodes[own].next = static_cast<uint32_t>(nodes.size());
}

}  // namespace

AreaLight with_radiance(AreaLight light, const Affine& transform) {
  if (const auto power = std::exchange(light.power, std::nullopt))
    light.radiance = min(Rgb(DVec3(*power) / (std::numbers::pi * LampRectangle(light, transform).area)), Rgb(1e30f));
  light.radiance = light.radiance.value_or(Rgb(1));
  return light;
}

void add_area_lamp(const AreaLight& light, const Affine& transform, LightList& list) {
  const auto [half_width, half_height, normal, area] = LampRectangle(light, transform);
  const Rgb radiance = light.radiance.value();
  if (is_zero(radiance) || !(area > 1e-30) || !is_finite(Vec3(normal))) return;

  // The falloff keeps 1 - angle * cot(angle) of the power.
  const auto [sine, cosine] = portable::sin_cos_degrees(light.spread / 2.0);
  const double narrowness = light.spread < 180 ? cosine / sine : 0;
  const auto gain = static_cast<float>(1 / (1 - light.spread * std::numbers::pi / 360 * narrowness));
  const kernel::AreaLamp lamp{transform.translation,
                              half_width,
                              half_height,
                              normal,
                              radiance * gain,
                              static_cast<float>(narrowness),
                              light.shape == AreaShape::disk ? 1U : 0U};
  const double radius = max(glm::length(half_width + half_height), glm::length(half_width - half_height));
  list.add(kernel::Light::of(lamp), area * mean(radiance),
           {.center = lamp.center,
            .radius = static_cast<float>(radius),
            .axis = normal,
            .intensity = gain,
            .spread_cosine = 1,
            .reach_cosine = narrowness > 0 ? static_cast<float>(cosine) * 0.999f : 0});
}

void add_sphere_lamp(kernel::SpotLight spot, const Bulb& bulb, const Affine& transform, double power,
                     kernel::LightCluster cluster, LightList& list) {
  const Vec3 width = transform.linear * LampAxes(bulb.direction).width;
  kernel::SphereLamp lamp{spot, bulb.radius, normalize_or(across(width, spot.axis), kernel::Frame(spot.axis).x())};
  lamp.is_disc = bulb.is_disc ? 1 : 0;
  if (bulb.profile) {
    const LightList::Profile& profile = store_profile(bulb.profile, list);
    if (!(profile.peak > 0)) return;
    const float scale = bulb.units == IesUnits::relative ? 1 / profile.peak : 1;
    lamp.spot.point.intensity *= scale;
    lamp.first_value = profile.first_value;
    set_size(lamp, bulb.profile->texels());
    power *= scale * profile.mean;
    cluster.intensity *= static_cast<float>(profile.peak / profile.mean);
  }
  if (bulb.image) {
    set_size(lamp, bulb.image->texels());
    const LightList::Profile& image = store_image(bulb.image, list);
    if (!(image.mean > 0)) return;
    // The image is seen upright from the light, with the node's +Y at its top, or else its -Z.
    const Vec3 upright = normalize_or(cross(normalize(bulb.direction), {0, 1, 0}), {1, 0, 0});
    lamp.zero_plane = normalize_or(across(transform.linear * DVec3(upright), spot.axis), lamp.zero_plane);
    lamp.first_value = image.first_value;
    lamp.image_width = bulb.image_width;
    lamp.is_projector = bulb.is_projector ? 1 : 0;
    power *= image.mean;
    cluster.intensity *= static_cast<float>(image.peak / image.mean);
  }
  cluster.radius = bulb.radius;
  list.add(kernel::Light::of(lamp), power, cluster);
}

std::vector<kernel::LampNode> build_lamp_nodes(const LightList& list) {
  std::vector<uint32_t> lamps;
  for (uint32_t index = 0; index < list.options.size(); ++index) {
    if (list.lights[index].is_lamp_with_size()) lamps.push_back(index);
  }
  std::vector<kernel::LampNode> nodes;
  if (!lamps.empty()) add_lamp_nodes(lamps, list, nodes);
  return nodes;
}

}  // namespace twinray
