#pragma once

#include <array>
#include <tuple>

#include "render/kernel/accel/avx2_ray.h"
#include "render/kernel/accel/traversal.h"

// The CPU's traversal of the same BVHs as in traversal.h. With no warp to keep in step, it can afford to sort a node's
// children by distance, and to drop those that lie beyond a hit that it has found since.

namespace twinray::kernel::avx2 {

/// A node that a ray has still to visit: the bits of its entry distance in the upper half, and its index in the lower
/// half. Nearer nodes therefore compare as smaller.
using StackEntry = uint64_t;

/// The children of a node that a ray enters.
class EnteredChildren {
 public:
  EnteredChildren(const WideNode& node, const SimdRay::Slots& slots)
      : first_(node.first_child), present_(node.contents & WideNode::child_bits), pending_(present_ & ~slots.missed) {
    std::memcpy(entries_.data(), &slots.entries, sizeof entries_);
  }

  bool empty() const { return pending_ == 0; }

  StackEntry take() {
    const int bit = std::countr_zero(pending_);
    pending_ &= pending_ - 1;
    const uint32_t index = first_ + count_bits(present_ & ((1U << bit) - 1));
    return StackEntry{entries_[bit / 4]} << 32 | index;
  }

 private:
  uint32_t first_, present_, pending_;
  std::array<uint32_t, WideNode::slots> entries_;
};

/// Prefetches the first few records from an index on. The index may lie past the end.
template <typename Record>
void prefetch(Span<Record> records, uint32_t index) {
  constexpr uintptr_t cache_line = 64;
  const uintptr_t start = reinterpret_cast<uintptr_t>(records.data()) + index * sizeof(Record);
  for (uintptr_t line = 0; line < 4; ++line) {
    __builtin_prefetch(reinterpret_cast<const void*>(start + line * cache_line));  // NOLINT(performance-no-int-to-ptr)
  }
}

inline void put_in_order(StackEntry& nearer, StackEntry& farther) {
  std::tie(nearer, farther) = std::pair(min(nearer, farther), max(nearer, farther));
}

/// Traverses one BVH. It calls test(index) for each primitive whose slot the ray overlaps between `start` and
/// max_distance(), and stops when that returns true.
template <Query query>
void traverse(const SceneView& scene, uint32_t root, const SimdRay& ray, float start, auto max_distance, auto test) {
  std::array<StackEntry, (WideNode::slots - 1) * max_tree_depth> stack;
  StackEntry* top = stack.data();
  for (StackEntry visit = root;;) {
    const WideNode& node = scene.nodes[static_cast<uint32_t>(visit)];
    prefetch(scene.triangles, node.first_primitive);
    prefetch(scene.nodes, node.first_child);
    const SimdRay::Slots slots = ray.intersect(node, max_distance(), start);
    const uint32_t present = node.contents & ~WideNode::child_bits;
    for (PrimitiveGroup primitives{node.first_primitive, present & ~slots.missed, present}; !primitives.empty();) {
      if (test(primitives.take())) return;
    }

    if (EnteredChildren children(node, slots); !children.empty()) {
      visit = children.take();
      for (StackEntry* const siblings = top; !children.empty(); ++top) {
        StackEntry other = children.take();
        if constexpr (query == Query::closest_hit) {
          put_in_order(visit, other);
          for (StackEntry* sibling = siblings; sibling < top; ++sibling) put_in_order(other, *sibling);
        }
        *top = other;
      }
      continue;
    }
    do {
      if (top == stack.data()) return;
      visit = *--top;
    } while (query == Query::closest_hit && visit >> 32 > bit_cast<uint32_t>(max_distance()));
  }
}

/// Intersects one leaf of the TLAS: an analytic shape, or an instance's BLAS.
template <Query query, typename HitFilter>
void traverse_instance(const SceneView& scene, uint32_t index, const Ray& ray, const PreparedRay& prepared,
                       ClosestHit<query, HitFilter>& best) {
  const Instance& instance = scene.instances[index];
  const RayInterval interval = RayInterval::inside(instance.bounds, prepared);
  if (!interval.exists() || interval.entry > best.hit.t) return;

  const Ray local = to_local(scene, instance, ray, best.filter.time);
  if (decltype(HitFilter::time)::moves && local.limit == 0) return;
  if (instance.is_analytic()) {
    best.offer_analytic(interval, scene, index, local);
    return;
  }
  const SimdRay simd_ray({local.origin, local.direction});
  const bool has_curves = has(HitFilter::features, KernelFeatures::curves) &&
                          has(scene.features, KernelFeatures::curves) &&
                          scene.objects[instance.object].is(Object::curves);
  const PreparedRay scalar_ray = has_curves ? PreparedRay(local.origin, local.direction) : PreparedRay();
  const auto test = [&](uint32_t triangle) {
    const auto [t, contact] = has_curves ? intersect_curve(scene, scene.triangles[triangle], index, scalar_ray)
                                         : simd_ray.intersect(leaf_at(scene, triangle, index, best.filter.time));
    if (t > 0) best.offer_within(interval, scene, {t, index, triangle}, contact);
    return best.is_final();
  };
  traverse<query>(
      scene, instance.root, simd_ray, best.start_within(interval), [&] { return best.reach_within(interval); }, test);
}

/// Traverses the world BLAS, and then the TLAS.
template <Query query, bool has_instances, typename HitFilter>
Hit cast(const SceneView& scene, const Ray& ray, HitFilter filter) {
  ClosestHit<query, HitFilter> best{{.t = ray.limit}, filter};
  const PreparedRay prepared(ray.origin, ray.direction);
  const SimdRay simd_ray(prepared);
  const auto max_distance = [&] { return best.hit.t; };
  traverse<query>(scene, scene.world_blas_root, simd_ray, best.start_within(), max_distance, [&](uint32_t triangle) {
    if (const auto [t, contact] = simd_ray.intersect(scene.triangles[triangle]); t > 0)
      best.offer(scene, {t, none, triangle}, contact);
    return best.is_final();
  });
  if (!has_instances || best.is_final()) return best.hit;

  traverse<query>(scene, scene.tlas_root, simd_ray, best.start_within(), max_distance, [&](uint32_t instance) {
    traverse_instance(scene, instance, ray, prepared, best);
    return best.is_final();
  });
  return best.hit;
}

}  // namespace twinray::kernel::avx2
