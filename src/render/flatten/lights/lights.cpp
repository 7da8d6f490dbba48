#include "render/flatten/lights/lights.h"

#include <fmt/format.h>

#include <numeric>

#include "base/error.h"
#include "render/flatten/lights/light_list.h"
#include "render/flatten/lights/light_tree.h"
#include "render/flatten/shading/materials.h"

namespace twinray {
namespace {

/// Adds the scene's lights of one kind, which is an index into the variant Light.
void add_kind(size_t kind, LightList& list, const Placements& placements, const FlatArrays& arrays) {
  for (size_t index = 0; index < placements.lights.size(); ++index) {
    const PlacedLight& placed = placements.lights[index];
    if (placed.light.index() != kind) continue;
    const MotionTrack track = MotionTrack::of(static_cast<uint32_t>(placements.shapes.size() + index), arrays);
    const uint32_t count = list.size();
    list.add(placed.light, track.moves() ? Affine() : placed.world_from_light);
    if (track.moves() && list.size() > count) list.set_in_motion(track, {Vec3(0), Vec3(0)});
  }
}

/// Scales the weights so that they add up to 1.
void normalize_weights(std::span<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight = total > 0 ? weight / total : 1.0 / static_cast<double>(weights.size());
}

/// Builds the CDF for light selection, in 32-bit fixed point, over the first weights.size() lights, and stores each
/// light's exact probability. Every light gets at least two of the 2^32 values. The infinite lights come first, and
/// share half of the probability if there are other lights.
std::vector<uint32_t> build_light_cdf(std::vector<double> weights, uint32_t infinite_count,
                                      std::span<kernel::Light> lights) {
  constexpr uint64_t cdf_range = uint64_t{1} << 32;
  constexpr uint32_t min_width = 2;
  normalize_weights(std::span(weights).first(infinite_count));
  normalize_weights(std::span(weights).subspan(infinite_count));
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

/// Builds the light tree over the lights from `first` on, and stores in each light the index of its leaf.
LightTree make_light_tree(LightList& list, uint32_t first) {
  std::vector<double> intensities(list.size() - first);
  const std::span clusters = std::span(list.clusters).subspan(first);
  for (size_t index = 0; index < clusters.size(); ++index)
    intensities[index] = clusters[index].intensity * list.powers[first + index];
  const double total = std::accumulate(intensities.begin(), intensities.end(), 0.0);
  for (size_t index = 0; index < clusters.size(); ++index) {
    clusters[index].intensity =
        intensities[index] > 0 ? max(static_cast<float>(intensities[index] / total), 1e-20f) : 0;
  }

  LightTree tree = build_light_tree(clusters);
  for (uint32_t leaf = 0; leaf < tree.order.size(); ++leaf) list.lights[tree.order[leaf] += first].leaf = leaf;
  return tree;
}

/// Whether a light tree is worth building. It is not for one light, or for the two triangles of a quad.
bool needs_light_tree(std::span<const kernel::Light> lights) {
  if (lights.size() != 2) return lights.size() > 2;
  const auto is_triangle = [](const kernel::Light& light) { return light.is<kernel::TriangleLight>(); };
  return !std::ranges::all_of(lights, is_triangle) || lights[0].emitter().object != lights[1].emitter().object;
}

void check_light_count(const Placements& placements, const auto& emits) {
  uint64_t count = placements.lights.size();
  for (const PlacedShape& shape : placements.shapes) {
    if (emits(shape)) count += shape.mesh != nullptr ? (*shape.mesh)->triangle_count() : 1;
  }
  if (count > limits::lights) {
    throw InputError(
        fmt::format("the scene has {} lights and emitting triangles, over the limit of {}", count, limits::lights));
  }
}

}  // namespace

kernel::KernelFeatures flatten_lights(const Placements& placements, std::span<const uint32_t> object_indices,
                                      const EnvironmentFlattener& environment, LightChoice choice, FlatScene& flat) {
  const kernel::SceneView scene = flat.view();
  const auto emits = [&](const PlacedShape& shape) {
    return scene.materials[material_index(shape.material)].is_light() && shape.is_drawn();
  };
  check_light_count(placements, emits);

  LightList list;
  if (const auto sun = environment.sun()) list.add(*sun, {});
  const size_t sun_kind = Light(SunLight()).index();
  add_kind(sun_kind, list, placements, flat.arrays);
  flat.constants.sun_count = list.size();
  if (scene.environment.texture != kernel::none)
    list.add(kernel::Light::of(kernel::EnvironmentLight{}), 2 * pi * environment.mean_radiance());
  const uint32_t infinite_count = list.size();
  for (size_t kind = 0; kind < std::variant_size_v<Light>; ++kind) {
    if (kind != sun_kind) add_kind(kind, list, placements, flat.arrays);
  }

  std::vector<uint32_t> first_lights;
  for (uint32_t index = 0; index < placements.shapes.size(); ++index) {
    if (!emits(placements.shapes[index])) continue;
    first_lights.resize(scene.objects.size());
    first_lights[object_indices[index]] = list.size();
    list.add(placements.shapes[index], object_indices[index], MotionTrack::of(index, flat.arrays), scene);
  }

  LightTree tree;
  if (choice == LightChoice::tree && needs_light_tree(std::span(list.lights).subspan(infinite_count))) {
    tree = make_light_tree(list, infinite_count);
    list.powers.resize(infinite_count + 1);
  }
  flat.arrays.light_cdf.assign(build_light_cdf(std::move(list.powers), infinite_count, list.lights));
  flat.arrays.lights.assign(list.lights);
  flat.arrays.first_lights.assign(first_lights);
  flat.arrays.light_nodes.assign(tree.nodes);
  flat.arrays.light_leaves.assign(tree.order);
  kernel::KernelFeatures features =
      tree.nodes.empty() ? kernel::KernelFeatures::basic : kernel::KernelFeatures::general_lights;
  for (const kernel::Light& light : list.lights)
    features |= light.visit([](const auto& kind) { return kind.features_in_use(); });
  return features;
}

}  // namespace twinray
