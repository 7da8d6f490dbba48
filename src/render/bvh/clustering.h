#pragma once

#include "render/bvh/extent.h"
#include "render/bvh/morton.h"
#include "render/bvh/widen.h"

// Builds a tree from below, and the same one on any machine: see host_machine.h. Clusters lie along a Morton curve,
// and in each round those that are each other's best neighbours merge (Meister and Bittner, "Parallel Locally-Ordered
// Clustering for Bounding Volume Hierarchy Construction", 2018).

namespace twinray::bvh {

/// A pair ranks by the area of its box, in whose lowest bits is the XOR of its two indices. Both of a pair thus rank it
/// alike, so the best pair of all always merges; and equal boxes pair off all at once.
inline constexpr uint32_t index_bits = 9;

/// How far along the curve a cluster looks. It is farther towards the root, where that is cheap and matters most.
inline constexpr uint32_t least_radius = 8;
inline constexpr uint32_t greatest_radius = (1U << (index_bits - 1)) - 1;

struct Round {
  Span<const Bounds> boxes;
  SahCosts costs;
  uint32_t size = 0;  ///< The number of clusters.
  uint32_t radius = 0;
  uint32_t area_mask = 0;  ///< The bits of an area that count.

  // For each cluster.
  Span<Subtree> clusters, next_clusters;
  Span<float> lower[3], upper[3];
  Span<uint32_t> partners;
  Span<uint32_t> absorbed;  ///< Whether it merges into an earlier one; then added up.

  Span<BinaryNode> nodes;  ///< They are filled from the end.
  Span<Prices> prices;

  TWINRAY_HD void fetch_box(uint32_t index) const {
    const Subtree cluster = clusters[index];
    const Bounds box = cluster.is_primitive() ? boxes[cluster.index()] : nodes[cluster.index()].bounds;
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis][index] = box.lower[axis];
      upper[axis][index] = box.upper[axis];
    }
  }

  TWINRAY_HD void choose_partner(uint32_t index) const {
    constexpr uint32_t index_mask = (1U << index_bits) - 1;
    const Bounds own = box_of(index);
    const uint32_t first = index - min(index, radius);
    const uint32_t end = min(index + radius + 1, size);
    uint32_t best = ~0U;
    for (uint32_t other = first; other < end; ++other) {
      const uint32_t area = bit_cast<uint32_t>(half_area(joined(own, other))) & area_mask;
      best = min(best, area | ((index ^ other) & index_mask) | (other == index ? ~0U : 0));
    }
    partners[index] = first + (((index ^ best) - first) & index_mask);
  }

  TWINRAY_HD void mark_if_absorbed(uint32_t index) const {
    absorbed[index] = partners[index] < index && is_paired(index) ? 1 : 0;
  }

  TWINRAY_HD void merge(uint32_t index) const {
    const uint32_t partner = partners[index];
    Subtree cluster = clusters[index];
    if (is_paired(index)) {
      if (partner < index) return;
      BinaryNode node{joined(box_of(index), partner), cluster, clusters[partner]};
      cluster = Subtree::of_node(size - 2 - absorbed[partner]);
      prices[cluster.index()] = node.make_plan(prices_of(index), prices_of(partner), costs);
      nodes[cluster.index()] = node;
    }
    next_clusters[index - absorbed[index]] = cluster;
  }

 private:
  TWINRAY_HD bool is_paired(uint32_t index) const { return partners[partners[index]] == index; }

  TWINRAY_HD Bounds box_of(uint32_t index) const {
    return {{lower[0][index], lower[1][index], lower[2][index]}, {upper[0][index], upper[1][index], upper[2][index]}};
  }

  TWINRAY_HD Bounds joined(Bounds box, uint32_t other) const {
    box.extend(box_of(other));
    return box;
  }

  TWINRAY_HD Prices prices_of(uint32_t index) const {
    const Subtree cluster = clusters[index];
    return cluster.is_primitive() ? Prices::of_primitive(box_of(index), costs) : prices[cluster.index()];
  }
};

/// Makes a cluster of each box that is not empty.
template <typename Machine>
void sort_along_curve(Machine& machine, Span<const Bounds> boxes, const Extent& extent, Span<Subtree> clusters) {
  auto codes = machine.template make<MortonCode>(boxes.size());
  const Span<MortonCode> code_of = codes.span();
  const DVec3 corner = extent.bounds.lower;
  const double scale = 1 / max<double>(max_component(extent.bounds.size()), 0x1p-100);
  machine.for_each(
      boxes.size(), TWINRAY_STEP(uint32_t index) {
        const Bounds box = boxes[index];
        code_of[index] = box.is_empty() ? ~MortonCode{0} : morton_code((DVec3(box.center()) - corner) * scale);
      });
  const auto sorted = machine.order_of(std::move(codes));
  const Span<uint32_t> order = sorted.span();
  machine.for_each(
      extent.count, TWINRAY_STEP(uint32_t index) { clusters[index] = Subtree::of_primitive(order[index]); });
}

/// Fills `nodes`, and returns the root. With `least_blur` at 31 areas count for nothing, and the tree is balanced.
template <typename Machine>
Subtree cluster(Machine& machine, Span<const Bounds> boxes, const Extent& extent, const SahCosts& costs,
                uint32_t least_blur, Span<BinaryNode> nodes) {
  const uint32_t count = extent.count;
  const auto clusters = machine.template make<Subtree>(2 * count);
  sort_along_curve(machine, boxes, extent, clusters.span());
  const auto lower = machine.template make<float>(3 * count);
  const auto upper = machine.template make<float>(3 * count);
  const auto partners = machine.template make<uint32_t>(count);
  const auto absorbed = machine.template make<uint32_t>(count + 1);
  const auto prices = machine.template make<Prices>(count);
  const auto part = [&](const auto& array, uint32_t number) { return Span(array.data() + number * count, count); };
  Round round{.boxes = boxes,
              .costs = costs,
              .size = count,
              .clusters = part(clusters, 0),
              .next_clusters = part(clusters, 1),
              .lower = {part(lower, 0), part(lower, 1), part(lower, 2)},
              .upper = {part(upper, 0), part(upper, 1), part(upper, 2)},
              .partners = partners.span(),
              .absorbed = absorbed.span(),
              .nodes = nodes,
              .prices = prices.span()};

  // Boxes that grow along the curve merge one at a time. Blurring their areas has more of them tie, and so pair off.
  for (uint32_t blur = least_blur; round.size > 1;) {
    round.radius = clamp(count / 2 / round.size, least_radius, greatest_radius);
    round.area_mask = 0x7fffffffU >> blur << blur;
    machine.for_each(round.size, TWINRAY_STEP(uint32_t index) { round.fetch_box(index); });
    machine.for_each(round.size, TWINRAY_STEP(uint32_t index) { round.choose_partner(index); });
    machine.for_each(round.size, TWINRAY_STEP(uint32_t index) { round.mark_if_absorbed(index); });
    const uint32_t merges = machine.add_up(round.absorbed, round.size);
    machine.for_each(round.size, TWINRAY_STEP(uint32_t index) { round.merge(index); });

    blur = clamp(merges < round.size / 32 ? blur + 4 : blur - 2, least_blur, 31U);
    round.size -= merges;
    std::swap(round.clusters, round.next_clusters);
  }
  return count > 0 ? machine.get(round.clusters, 1).front() : Subtree{};
}

/// As build_bvh(), given the extent of the boxes.
template <typename Machine>
WideBvh build_on(Machine& machine, std::span<const Bounds> boxes, const Extent& extent, const SahCosts& costs) {
  const auto readable = machine.put(boxes);
  const auto nodes = machine.template make<BinaryNode>(extent.count);
  BinaryTree binary{.boxes = {readable.data(), static_cast<uint32_t>(boxes.size())},
                    .nodes = {nodes.data(), nodes.size()},
                    .primitive_count = extent.count};
  const auto try_with = [&](uint32_t least_blur) {
    binary.root = cluster(machine, binary.boxes, extent, costs, least_blur, nodes.span());
    return widen(machine, binary);
  };
  std::optional<WideBvh> tree = try_with(index_bits);
  if (!tree) tree = try_with(31);
  tree.value().bounds = extent.bounds;
  return *std::move(tree);
}

}  // namespace twinray::bvh
