#include "render/flatten/lights/light_tree.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/math/bounds.h"

namespace twinray {
namespace {

using kernel::LightCluster;

constexpr uint32_t bins = 16;
constexpr uint32_t max_binned_split_depth = 48;  ///< From this depth on, groups are simply halved.
constexpr size_t smallest_parallel_subtree = 4096;

/// The AABBs of the positions and the emission directions of a group of lights, and its total intensity.
struct LightBounds {
  Bounds positions;
  Bounds directions;
  double intensity = 0;

  static LightBounds of(const LightCluster& light) {
    if (light.intensity == 0) return {};
    const float spread = min(1 - light.spread_cosine, 1.0f);
    const Vec3 direction = light.axis * (1 - spread);
    return {{light.center - light.radius, light.center + light.radius},
            {direction - spread, direction + spread},
            light.intensity};
  }

  void extend(const LightBounds& other) {
    positions.extend(other.positions);
    directions.extend(other.directions);
    intensity += other.intensity;
  }

  /// The cost that splits minimise, akin to the surface area orientation heuristic (SAOH). A cluster's importance is a
  /// worse estimate the larger the cluster is and the more directions it faces.
  double cost() const {
    return intensity > 0 ? intensity * length_squared(positions.size()) * (1 + min(length(directions.size()), 2.0f))
                         : 0;
  }
};

class LightTreeBuilder {
 public:
  explicit LightTreeBuilder(std::span<const LightCluster> lights) : lights_(lights) {}

  /// Builds the subtree of a group: reorders its lights, and writes group.size() - 1 nodes in depth-first order.
  void build(std::span<uint32_t> group, kernel::LightNode* nodes, uint32_t depth) const {
    if (group.size() < 2) return;
    const size_t middle = depth < max_binned_split_depth ? split(group) : group.size() / 2;
    *nodes = {cluster_of(group.first(middle)), cluster_of(group.subspan(middle))};
    const auto build_left = [&] { build(group.first(middle), nodes + 1, depth + 1); };
    const auto build_right = [&] { build(group.subspan(middle), nodes + middle, depth + 1); };
    if (group.size() >= smallest_parallel_subtree) {
      tbb::parallel_invoke(build_left, build_right);
    } else {
      build_left();
      build_right();
    }
  }

 private:
  /// A light's coordinate for splitting: its position on axes 0 to 2, and its emission direction on axes 3 to 5.
  float key_of(uint32_t light, int axis) const {
    return axis < 3 ? lights_[light].center[axis] : lights_[light].axis[axis - 3];
  }

  /// Partitions the group at the cheapest of the borders between bins, and returns the size of the first part.
  size_t split(std::span<uint32_t> group) const {
    struct Split {
      double cost = std::numeric_limits<double>::infinity();
      int axis = 0;
      float below = 0;
    } best;
    for (int axis = 0; axis < 6 && group.size() > 2; ++axis) {
      const auto key = [&](uint32_t light) { return key_of(light, axis); };
      const auto [first, last] = std::ranges::minmax(group, {}, key);
      const float width = (key(last) - key(first)) / bins;
      if (!(width > 0)) continue;

      std::array<LightBounds, bins> bin_bounds;
      std::array<float, bins> least_keys{};
      least_keys.fill(infinity);
      for (const uint32_t light : group) {
        const auto bin = static_cast<uint32_t>(min((key(light) - key(first)) / width, bins - 1.0f));
        bin_bounds[bin].extend(LightBounds::of(lights_[light]));
        least_keys[bin] = min(least_keys[bin], key(light));
      }
      std::array<LightBounds, bins> from_here = bin_bounds;
      for (uint32_t bin = bins - 1; bin > 0; --bin) from_here[bin - 1].extend(from_here[bin]);
      LightBounds before = bin_bounds[0];
      for (uint32_t bin = 1; bin < bins; before.extend(bin_bounds[bin++])) {
        const double cost = before.cost() + from_here[bin].cost();
        if (least_keys[bin] < infinity && cost < best.cost) best = {cost, axis, least_keys[bin]};
      }
    }
    if (!is_finite(best.cost)) return group.size() / 2;
    const auto rest =
        std::ranges::stable_partition(group, [&](uint32_t light) { return key_of(light, best.axis) < best.below; });
    return group.size() - rest.size();
  }

  /// Computes the bounding sphere and the bounding cone of a group.
  LightCluster cluster_of(std::span<const uint32_t> group) const {
    if (group.size() == 1) return lights_[group[0]];
    LightBounds bounds;
    DVec3 direction(0);
    for (const uint32_t index : group) {
      bounds.extend(LightBounds::of(lights_[index]));
      direction += DVec3(lights_[index].axis) * double{lights_[index].intensity};
    }
    LightCluster cluster{.spread_cosine = 1, .reach_cosine = 1, .size = static_cast<uint32_t>(group.size())};
    if (bounds.intensity == 0) return cluster;
    cluster.center = bounds.positions.center();
    cluster.axis = normalize_or(direction / bounds.intensity, {0, 1, 0});
    cluster.intensity = static_cast<float>(bounds.intensity);

    for (const uint32_t index : group) {
      const LightCluster& light = lights_[index];
      if (light.intensity == 0) continue;
      cluster.radius = max(cluster.radius, length(light.center - cluster.center) + light.radius);
      cluster.reach_cosine = min(cluster.reach_cosine, light.reach_cosine);
      const float cosine = dot(light.axis, cluster.axis);
      const float widened = cosine * light.spread_cosine - safe_sqrt(1 - square(cosine)) * light.spread_sine;
      cluster.spread_cosine = min(cluster.spread_cosine, cosine > -light.spread_cosine ? widened : -1);
    }
    cluster.spread_sine = safe_sqrt(1 - square(cluster.spread_cosine));
    return cluster;
  }

  std::span<const LightCluster> lights_;
};

}  // namespace

LightTree build_light_tree(std::span<const LightCluster> lights) {
  LightTree tree{std::vector<kernel::LightNode>(max<size_t>(lights.size(), 1) - 1),
                 std::vector<uint32_t>(lights.size())};
  std::iota(tree.order.begin(), tree.order.end(), 0);
  LightTreeBuilder(lights).build(tree.order, tree.nodes.data(), 0);
  return tree;
}

}  // namespace twinray
