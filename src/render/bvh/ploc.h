#pragma once

#include "base/math/atomic.h"
#include "render/bvh/collapse.h"
#include "render/bvh/executor.h"
#include "render/bvh/extent.h"
#include "render/bvh/morton.h"

// Builds a binary BVH bottom-up by PLOC (Meister and Bittner, "Parallel Locally-Ordered Clustering for Bounding Volume
// Hierarchy Construction", 2018). The clusters are sorted along a Morton curve, and in each round those that are each
// other's nearest neighbours merge. Every executor builds the same BVH.

namespace twinray::bvh {

/// The distance between two clusters is the area of their joint box, with this many of its lowest bits replaced by the
/// XOR of their indices. The distance is symmetric, so the closest pair of all always merges; and the XOR breaks ties
/// so that equal boxes all pair off in one round.
inline constexpr uint32_t index_bits = 9;

/// The limits of the search radius, which is how many clusters to each side are candidates for the nearest neighbour.
/// The radius grows towards the root, where a wide search is cheap and matters most.
inline constexpr uint32_t min_search_radius = 8;
inline constexpr uint32_t max_search_radius = (1U << (index_bits - 1)) - 1;

/// The state of one round of PLOC. Each public function is a parallel step over the clusters, and they run in order.
struct PlocRound {
  Span<const Bounds> boxes;
  SahCosts costs;
  uint32_t size = 0;  ///< The number of clusters.
  uint32_t radius = 0;
  uint32_t area_mask = 0;  ///< The bits of an area that take part in comparisons.

  // These arrays have an element for each cluster.
  Span<Subtree> clusters, next_clusters;
  Span<float> lower[3], upper[3];  ///< The clusters' AABBs, as a structure of arrays.
  Span<uint32_t> distances;        ///< To the nearest neighbour, as defined at `index_bits`.
  Span<uint32_t> absorbed;         ///< The prefix sum of is_absorbed().

  Span<BinaryNode> nodes;  ///< The binary nodes, which are allocated from the end backwards.
  Span<SubtreeCosts> subtree_costs;

  TWINRAY_HD void fetch_box(uint32_t index) const {
    const Subtree cluster = clusters[index];
    const Bounds box = cluster.is_primitive() ? boxes[cluster.index()] : nodes[cluster.index()].bounds;
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis][index] = box.lower[axis];
      upper[axis][index] = box.upper[axis];
    }
    distances[index] = ~0U;
  }

  /// Searches one of `parts` equal parts of a cluster's candidates for its nearest neighbour.
  TWINRAY_HD void search(uint32_t index, uint32_t part, uint32_t parts) const {
    const Bounds own = box_of(index);
    const uint32_t length = 2 * radius / parts + 1;
    const uint32_t first = first_candidate(index) + part * length;
    const uint32_t end = min(first + length, min(index + radius + 1, size));
    uint32_t best = ~0U;
    for (uint32_t other = first; other < end; ++other) {
      const uint32_t area = bit_cast<uint32_t>(half_area(joined(own, other))) & area_mask;
      best = min(best, area | ((index ^ other) & index_mask) | (other == index ? ~0U : 0));
    }
    if (parts == 1) {
      distances[index] = best;
    } else {
      atomic_min(distances[index], best);
    }
  }

  /// Returns 1 if the cluster merges into an earlier one, and else 0.
  TWINRAY_HD uint32_t is_absorbed(uint32_t index) const {
    return neighbor_of(index) < index && is_paired(index) ? 1 : 0;
  }

  /// Makes a node of each pair and compacts the clusters.
  TWINRAY_HD void merge(uint32_t index) const {
    const uint32_t neighbor = neighbor_of(index);
    Subtree cluster = clusters[index];
    if (is_paired(index)) {
      if (neighbor < index) return;
      BinaryNode node{joined(box_of(index), neighbor), cluster, clusters[neighbor]};
      cluster = Subtree::of_node(size - 2 - absorbed[neighbor]);
      subtree_costs[cluster.index()] = node.make_plan(costs_of(index), costs_of(neighbor), costs);
      nodes[cluster.index()] = node;
    }
    next_clusters[index - absorbed[index]] = cluster;
  }

 private:
  static constexpr uint32_t index_mask = (1U << index_bits) - 1;

  TWINRAY_HD uint32_t first_candidate(uint32_t index) const { return index - min(index, radius); }

  TWINRAY_HD uint32_t neighbor_of(uint32_t index) const {
    return first_candidate(index) + (((index ^ distances[index]) - first_candidate(index)) & index_mask);
  }

  TWINRAY_HD bool is_paired(uint32_t index) const { return neighbor_of(neighbor_of(index)) == index; }

  TWINRAY_HD Bounds box_of(uint32_t index) const {
    return {{lower[0][index], lower[1][index], lower[2][index]}, {upper[0][index], upper[1][index], upper[2][index]}};
  }

  TWINRAY_HD Bounds joined(Bounds box, uint32_t other) const {
    box.extend(box_of(other));
    return box;
  }

  TWINRAY_HD SubtreeCosts costs_of(uint32_t index) const {
    const Subtree cluster = clusters[index];
    return cluster.is_primitive() ? SubtreeCosts::of_primitive(box_of(index), costs) : subtree_costs[cluster.index()];
  }
};

/// Makes a cluster of each box that is not empty, in Morton order.
template <typename Executor>
void sort_by_morton_code(Executor& executor, Span<const Bounds> boxes, const Extent& extent, Span<Subtree> clusters) {
  auto codes = executor.template allocate<MortonCode>(boxes.size());
  const Span<MortonCode> code_of = codes.span();
  const DVec3 corner = extent.bounds.lower;
  const double scale = 1 / max<double>(max_component(extent.bounds.size()), 0x1p-100);
  executor.for_each(
      boxes.size(), TWINRAY_STEP(uint32_t index) {
        const Bounds box = boxes[index];
        code_of[index] = box.is_empty() ? ~MortonCode{0} : morton_code((DVec3(box.center()) - corner) * scale);
      });
  const auto sorted = executor.sorted_indices(std::move(codes));
  const Span<uint32_t> order = sorted.span();
  executor.for_each(
      extent.count, TWINRAY_STEP(uint32_t index) { clusters[index] = Subtree::of_primitive(order[index]); });
}

/// Runs PLOC, fills `nodes` and returns the root. Comparisons ignore at least `min_ignored_bits` low bits of each area.
/// At 31 they ignore the whole area, which gives a balanced BVH.
template <typename Executor>
Subtree build_binary_bvh(Executor& executor, Span<const Bounds> boxes, const Extent& extent, const SahCosts& costs,
                         uint32_t min_ignored_bits, Span<BinaryNode> nodes) {
  const uint32_t count = extent.count;
  const auto clusters = executor.template allocate<Subtree>(2 * count);
  sort_by_morton_code(executor, boxes, extent, clusters.span());
  const auto lower = executor.template allocate<float>(3 * count);
  const auto upper = executor.template allocate<float>(3 * count);
  const auto distances = executor.template allocate<uint32_t>(count);
  const auto absorbed = executor.template allocate<uint32_t>(count);
  const auto subtree_costs = executor.template allocate<SubtreeCosts>(count);
  const auto part = [&](const auto& array, uint32_t number) { return Span(array.data() + number * count, count); };
  PlocRound round{.boxes = boxes,
                  .costs = costs,
                  .size = count,
                  .clusters = part(clusters, 0),
                  .next_clusters = part(clusters, 1),
                  .lower = {part(lower, 0), part(lower, 1), part(lower, 2)},
                  .upper = {part(upper, 0), part(upper, 1), part(upper, 2)},
                  .distances = distances.span(),
                  .absorbed = absorbed.span(),
                  .nodes = nodes,
                  .subtree_costs = subtree_costs.span()};

  // Boxes that grow along the curve would merge one pair in each round. So after a round with few merges, more bits of
  // the areas are ignored, which makes more of them tie and pair off.
  for (uint32_t ignored_bits = min_ignored_bits; round.size > 1;) {
    round.radius = clamp(count / 2 / round.size, min_search_radius, max_search_radius);
    round.area_mask = 0x7fffffffU >> ignored_bits << ignored_bits;
    executor.for_each(round.size, TWINRAY_STEP(uint32_t index) { round.fetch_box(index); });
    const uint32_t parts = clamp(Executor::enough_iterations / round.size, 1U, round.radius / 4);
    executor.for_each(
        round.size * parts, TWINRAY_STEP(uint32_t step) {
          parts == 1 ? round.search(step, 0, 1) : round.search(step % round.size, step / round.size, parts);
        });
    const auto& absorbed_count = executor.exclusive_scan(
        round.absorbed, round.size, TWINRAY_STEP(uint32_t index) { return round.is_absorbed(index); });
    executor.for_each(round.size, TWINRAY_STEP(uint32_t index) { round.merge(index); });

    const uint32_t merges = absorbed_count.get();
    ignored_bits = clamp(merges < round.size / 32 ? ignored_bits + 4 : ignored_bits - 2, min_ignored_bits, 31U);
    round.size -= merges;
    std::swap(round.clusters, round.next_clusters);
  }
  return count > 0 ? executor.download(round.clusters, 1).front() : Subtree{};
}

/// The implementation of build_bvh() for any executor, in whose memory the boxes must be. `extent` must be
/// extent_of(boxes).
template <typename Executor>
ResidentBvh<Executor> build_on(Executor& executor, Span<const Bounds> boxes, const Extent& extent,
                               const SahCosts& costs) {
  const auto nodes = executor.template allocate<BinaryNode>(extent.count);
  BinaryBvh binary{.boxes = boxes, .nodes = {nodes.data(), nodes.size()}, .primitive_count = extent.count};
  const auto try_with = [&](uint32_t min_ignored_bits) {
    binary.root = build_binary_bvh(executor, binary.boxes, extent, costs, min_ignored_bits, nodes.span());
    return collapse_to_wide(executor, binary);
  };
  if (auto wide = try_with(index_bits)) return *std::move(wide);
  return try_with(31).value();  // It was too deep, so build a balanced one.
}

}  // namespace twinray::bvh
