#include "render/flatten/lights/lights.h"

#include <numeric>

#include "render/flatten/lights/emitters.h"
#include "render/flatten/lights/lamps.h"
#include "render/flatten/lights/light_tree.h"
#include "render/flatten/shading/materials.h"
#include "render/kernel/lights/light_choice.h"
#include "scene/query/limit_checks.h"

namespace twinray {
namespace {

/// Adds the scene's lights of one kind, which is an index into the variant Light.
void add_kind(size_t kind, LightList& list, const Placements& placements, const LightGroups& groups,
              const FlatArrays& arrays) {
  for (size_t index = 0; index < placements.lights.size(); ++index) {
    const PlacedLight& placed = placements.lights[index];
    if (placed.light.index() == kind)
      list.add(placed, groups.index_of(placed.roles),
               MotionTrack::of(static_cast<uint32_t>(placements.shapes.size() + index), arrays));
  }
}

/// Scales the weights so that they add up to 1.
void normalize_weights(std::span<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight = total > 0 ? weight / total : 1.0 / static_cast<double>(weights.size());
}

/// Builds the CDF for choosing among the lights by their weights, in 32-bit fixed point, and stores each light's exact
/// probability. Every light gets at least two of the 2^32 values.
std::vector<uint32_t> build_light_cdf(std::span<double> weights, std::span<kernel::Light> lights) {
  constexpr uint64_t cdf_range = uint64_t{1} << 32;
  constexpr uint32_t min_width = 2;
  normalize_weights(weights);

  std::vector<uint32_t> starts(weights.size());
  const auto by_weight = static_cast<double>(cdf_range - min_width * weights.size());
  double weight_before = 0;
  for (uint32_t index = 0; index < starts.size(); ++index) {
    starts[index] = min_width * index + static_cast<uint32_t>(min(weight_before, 1.0) * by_weight);
    weight_before += weights[index];
  }
  for (uint32_t index = 0; index < starts.size(); ++index) {
    const uint64_t end = index + 1 < starts.size() ? starts[index + 1] : cdf_range;
    lights[index].probability = static_cast<float>(end - starts[index]) * 0x1p-32f;
  }
  return starts;
}

/// Gives the clusters of the lights from `first` on their shares of the total intensity, and returns that total.
double share_intensity(LightList& list, uint32_t first) {
  std::vector<double> intensities(list.size() - first);
  const std::span clusters = std::span(list.clusters).subspan(first);
  for (size_t index = 0; index < clusters.size(); ++index)
    intensities[index] = clusters[index].intensity * list.powers[first + index];
  const double total = std::accumulate(intensities.begin(), intensities.end(), 0.0);
  for (size_t index = 0; index < clusters.size(); ++index) {
    clusters[index].intensity =
        intensities[index] > 0 ? max(static_cast<float>(intensities[index] / total), 1e-20f) : 0;
  }
  return total;
}

/// Returns one or two clusters that hold all of the given ones, whose intensities are shares of `total_intensity`.
std::vector<kernel::LightCluster> bounds_of_lights(std::span<const kernel::LightCluster> clusters,
                                                   const LightTree& tree, double total_intensity) {
  std::vector<kernel::LightCluster> bounds;
  if (clusters.size() <= 2) {
    bounds.assign(clusters.begin(), clusters.end());
  } else {
    const kernel::LightNode root = tree.nodes.empty() ? build_light_tree(clusters).nodes.front() : tree.nodes.front();
    bounds = {root.left, root.right};
  }
  for (kernel::LightCluster& cluster : bounds)
    cluster.intensity = static_cast<float>(min(cluster.intensity * total_intensity, 1e30));
  return bounds;
}

/// Builds the light tree over the lights from `first` on, and stores in each light the index of its leaf.
LightTree make_light_tree(LightList& list, uint32_t first) {
  LightTree tree = build_light_tree(std::span(list.clusters).subspan(first));
  for (uint32_t leaf = 0; leaf < tree.order.size(); ++leaf) list.lights[tree.order[leaf] += first].leaf = leaf;
  return tree;
}

/// Whether a light tree is worth building. It is not for one light, or for the two triangles of a quad.
bool needs_light_tree(std::span<const kernel::Light> lights) {
  if (lights.size() != 2) return lights.size() > 2;
  const auto is_triangle = [](const kernel::Light& light) { return light.is<kernel::TriangleLight>(); };
  return !std::ranges::all_of(lights, is_triangle) || lights[0].emitter().object != lights[1].emitter().object;
}

LightNeeds needs_of(const kernel::SceneView& scene) {
  LightNeeds needs;
  if (!scene.light_nodes.empty() || scene.sun_count > 1 || has_several_light_classes(scene))
    needs.features = kernel::KernelFeatures::general_lights;
  for (uint32_t index = 0; index < scene.lights.size(); ++index) {
    const kernel::Light& light = scene.lights[index];
    needs.features |= light.visit([](const auto& kind) { return kind.features_in_use(); });
    if (casts_no_shadows<kernel::KernelFeatures::all>(scene, index)) needs.features |= kernel::KernelFeatures::lamps;
    const bool is_wide_sun = light.is<kernel::SunLight>() && light.parameters.get<kernel::SunLight>().cone.versine > 0;
    if (is_wide_sun && !scene.light_options[index].is_camera_visible)
      needs.features |= kernel::KernelFeatures::path_history;
    if (is_wide_sun || light.is<kernel::EnvironmentLight>()) {
      needs.has_wide_infinite_light = true;
    } else if (light.is_emitting_shape() ? light.emitter().is(kernel::Emitter::unseen) : !light.is_lamp_with_size()) {
      needs.has_delta_light = true;
    }
  }
  return needs;
}

uint64_t count_lights(const Placements& placements, const auto& emits) {
  uint64_t count = placements.lights.size();
  for (const PlacedShape& shape : placements.shapes) {
    if (emits(shape)) count += shape.mesh != nullptr ? (*shape.mesh)->triangle_count() : 1;
  }
  return count;
}

}  // namespace

LightNeeds flatten_lights(const Placements& placements, const LightGroups& groups,
                          std::span<const uint32_t> object_indices, const std::optional<SunLight>& sun_of_sky,
                          LightChoice choice, FlatScene& flat) {
  const kernel::SceneView scene = flat.view();
  const auto emits = [&](const PlacedShape& shape) {
    return scene.materials[material_index(shape.material)].is_light() && shape.is_drawn();
  };
  check_light_count(count_lights(placements, emits));

  LightList list;
  if (sun_of_sky) list.add({.light = *sun_of_sky}, kernel::environment_group, {});
  const size_t sun_kind = Light(SunLight()).index();
  add_kind(sun_kind, list, placements, groups, flat.arrays);
  flat.constants.sun_count = list.size();
  if (scene.environment.texture != kernel::none) list.add(kernel::Light::of(kernel::EnvironmentLight{}), 0);
  list.options.resize(list.size(), {kernel::environment_group});
  const uint32_t first_local = flat.constants.first_local_light = list.size();
  for (size_t kind = 0; kind < std::variant_size_v<Light>; ++kind) {
    if (kind != sun_kind) add_kind(kind, list, placements, groups, flat.arrays);
  }

  std::vector<uint32_t> first_lights;
  for (uint32_t index = 0; index < placements.shapes.size(); ++index) {
    if (!emits(placements.shapes[index])) continue;
    first_lights.resize(scene.objects.size());
    first_lights[object_indices[index]] = list.size();
    add_emitter(placements.shapes[index], object_indices[index], MotionTrack::of(index, flat.arrays), scene, list);
  }

  const std::span local_lights = std::span(list.lights).subspan(first_local);
  flat.arrays.light_options.assign(list.options);
  flat.arrays.lamp_nodes.assign(build_lamp_nodes(list));
  flat.arrays.light_profiles.assign(list.profile_values);
  const double intensity = share_intensity(list, first_local);
  const bool has_tree = choice == LightChoice::tree && needs_light_tree(local_lights);
  const LightTree tree = has_tree ? make_light_tree(list, first_local) : LightTree();
  flat.arrays.light_cdf.assign(has_tree ? std::vector<uint32_t>()
                                        : build_light_cdf(std::span(list.powers).subspan(first_local), local_lights));
  flat.arrays.local_light_bounds.assign(
      bounds_of_lights(std::span(list.clusters).subspan(first_local), tree, intensity));
  flat.arrays.lights.assign(list.lights);
  flat.arrays.first_lights.assign(first_lights);
  flat.arrays.light_nodes.assign(tree.nodes);
  flat.arrays.light_leaves.assign(tree.order);
  return needs_of(flat.view());
}

}  // namespace twinray
