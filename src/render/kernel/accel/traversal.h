#pragma once

#include "render/kernel/accel/closest_hit.h"
#include "render/kernel/accel/wide_node.h"

namespace twinray::kernel {

/// The children of one node that a ray has still to visit.
struct alignas(8) ChildGroup {
  uint32_t first;
  uint32_t bits;  ///< For each slot: the lowest bit if its child is pending, and the next if it has a child at all.

  TWINRAY_HD static ChildGroup of_root(uint32_t root) { return {root, 0b11}; }

  TWINRAY_HD bool empty() const { return (bits & WideNode::child_bits) == 0; }

  /// Removes the child whose octant the ray reaches first, and returns its index.
  TWINRAY_HD uint32_t take_nearest(Vec3 inverse_direction) {
    uint32_t choice = bits & WideNode::child_bits;
    const auto prefer = [&](uint32_t lower_half, float component) {
      const uint32_t nearer = choice & (lower_half ^ static_cast<uint32_t>(bit_cast<int>(component) >> 31));
      if (nearer != 0) choice = nearer;
    };
    prefer(0x0000ffffU, inverse_direction.z);
    prefer(0x00ff00ffU, inverse_direction.y);
    prefer(0x0f0f0f0fU, inverse_direction.x);
    bits ^= choice;
    return first + count_bits(bits & WideNode::child_bits << 1 & (choice - 1));
  }
};

/// The primitives of one node that a ray has still to test.
struct PrimitiveGroup {
  uint32_t first = 0;
  uint32_t pending = 0;
  uint32_t present = 0;

  TWINRAY_HD bool empty() const { return pending == 0; }

  TWINRAY_HD uint32_t take() {
    const uint32_t rest = pending & (pending - 1);
    const uint32_t earlier = (pending - 1) ^ rest;
    pending = rest;
    return first + count_bits(present & earlier);
  }
};

/// The stack of child groups that a ray has postponed. It has room for one for each level of the TLAS and of a BLAS.
using TraversalStack = ChildGroup[2 * max_tree_depth + 1];

/// One ray's BVH traversal, cut into steps so that a GPU warp can keep its lanes doing the same kind of step.
/// While the ray is not finished, call visit_primitive() if it has_primitives() and else visit_node(); then
/// find_next_step().
///
/// The ray first traverses the world BLAS (bottom-level acceleration structure), which holds triangles in world space.
/// It then traverses the TLAS (top-level acceleration structure), whose leaves are instances with a BLAS of their own
/// or an analytic shape. Without `has_instances` the TLAS is compiled out. The stack is kept apart so that the rest can
/// stay in registers.
template <Query query, bool has_instances, typename HitFilter = AcceptAll<>>
class Traversal {
 public:
  TWINRAY_HD Traversal(const SceneView& scene, TraversalStack& stack) : scene_(scene), stack_(stack) {}

  TWINRAY_HD void start(const Ray& ray, HitFilter filter = {}) {
    best_ = {{.t = ray.limit}, filter};
    ray_ = {ray.origin, ray.direction};
    children_ = ChildGroup::of_root(scene_.world_blas_root);
    primitives_.pending = 0;
    depth_ = 0;
    if constexpr (has_instances) {
      stack()[depth_++] = ChildGroup::of_root(scene_.tlas_root);
      world_direction_ = ray.direction;
      world_origin_ = ray.origin;
      blas_ = {.stack_base = depth_};
    }
  }

  TWINRAY_HD bool has_primitives() const { return !primitives_.empty() && !best_.is_final(); }

  TWINRAY_HD void visit_node() {
    const uint32_t index = children_.take_nearest(ray_.inverse_direction);
    push_children();
    const WideNode node = scene_.nodes[index];
    const uint32_t entered = node.intersect<has_start>(
        ray_, has_instances ? best_.reach_within(blas_.interval) : best_.hit.t, best_.start_within(blas_.interval));
    children_ = {node.first_child, (entered & WideNode::child_bits) | (node.contents & WideNode::child_bits) << 1};
    primitives_ = {node.first_primitive, entered & ~WideNode::child_bits, node.contents & ~WideNode::child_bits};
  }

  TWINRAY_HD void visit_primitive() {
    const uint32_t index = primitives_.take();
    if (is_in_tlas()) {
      visit_instance(index);
    } else if (const auto [t, contact] =
                   intersect_leaf<HitFilter::features>(scene_, index, blas_.instance, ray_, best_.filter.time);
               t > 0) {
      if constexpr (has_instances) {
        best_.offer_within(blas_.interval, scene_, {t, blas_.instance, index}, contact);
      } else {
        best_.offer(scene_, {t, none, index}, contact);
      }
    }
  }

  // In place of visit_primitive(), one lane of a warp may test the triangles of another
  // (cuda/wavefront/triangle_pool.cuh).

  TWINRAY_HD bool is_in_tlas() const { return has_instances && blas_.stack_base == none; }
  TWINRAY_HD PrimitiveGroup& primitives() { return primitives_; }

  /// Tests a triangle for another traversal, its owner, if `is_wanted`. of_owner(member) must return the owner's value
  /// of a member. Returns the distance of a hit that passes the owner's filter and may be its best, or else 0.
  template <typename OfOwner>
  TWINRAY_HD float test_for_other(OfOwner of_owner, bool is_wanted, uint32_t triangle) const {
    const PreparedRay ray = of_owner(ray_);
    const float best_t = of_owner(best_.hit.t);
    HitFilter filter = best_.filter;
    if constexpr (requires { filter.key; }) filter.key = of_owner(filter.key);
    if constexpr (decltype(filter.time)::moves) filter.time = of_owner(filter.time);
    const RayInterval interval = has_instances ? of_owner(blas_.interval) : RayInterval{};
    const uint32_t instance = has_instances ? of_owner(blas_.instance) : none;
    if (!is_wanted) return 0;

    auto [t, contact] = intersect_leaf<HitFilter::features>(scene_, triangle, instance, ray, filter.time);
    if (has_instances && t > 0) t = interval.confine(t);
    return t > 0 && t <= best_t && filter(scene_, {t, instance, triangle}, contact) ? t : 0;
  }

  /// Takes a hit that test_for_other() has found.
  TWINRAY_HD void offer(uint32_t triangle, float t) {
    ClosestHit<query, AcceptAll<>> best{best_.hit};
    best.offer(scene_, {t, has_instances ? blas_.instance : none, triangle}, {});
    best_.hit = best.hit;
  }

  /// Finds the next step. Returns false if there is none: the ray is finished.
  TWINRAY_HD bool find_next_step() {
    if (best_.is_final()) return false;
    if (has_primitives() || !children_.empty()) return true;
    if (has_instances && depth_ == blas_.stack_base) {
      return_to_tlas();
      if (has_primitives()) return true;
    }
    if (depth_ == 0) return false;
    children_ = stack()[--depth_];
    return true;
  }

  /// Takes one step, and returns whether there is another.
  TWINRAY_HD bool advance() {
    if (has_primitives()) {
      visit_primitive();
    } else {
      visit_node();
    }
    return find_next_step();
  }

  TWINRAY_HD const Hit& hit() const { return best_.hit; }

 private:
  static constexpr bool has_start = ClosestHit<query, HitFilter>::has_start;

  /// The state of the ray's traversal of one BLAS.
  struct BlasState {
    uint32_t stack_base = none;  ///< The stack depth on entering the BLAS, or `none` while in the TLAS.
    uint32_t instance = none;
    RayInterval interval{0, infinity};  ///< The part of the ray within the instance's AABB.
    PrimitiveGroup other_instances;     ///< The instances of the same TLAS node that are still to be tested.
  };

  TWINRAY_HD Span<ChildGroup> stack() const { return {stack_, std::extent_v<TraversalStack>}; }

  TWINRAY_HD void push_children() {
    if (!children_.empty()) stack()[depth_++] = children_;
  }

  TWINRAY_HD void visit_instance(uint32_t index) {
    const Instance& instance = scene_.instances[index];
    const RayInterval interval = RayInterval::inside(instance.bounds, ray_);
    if (!interval.exists() || interval.entry > best_.hit.t) return;

    const Ray local = to_local(scene_, instance, {world_origin_, world_direction_}, best_.filter.time);
    if (decltype(HitFilter::time)::moves && local.limit == 0) return;
    if (instance.is_analytic()) {
      best_.offer_analytic(interval, scene_, index, local);
      return;
    }
    push_children();
    blas_ = {depth_, index, interval, primitives_};
    ray_ = {local.origin, local.direction};
    children_ = ChildGroup::of_root(instance.root);
    primitives_.pending = 0;
  }

  TWINRAY_HD void return_to_tlas() {
    if (blas_.instance != none) ray_ = {world_origin_, world_direction_};
    primitives_ = blas_.other_instances;
    blas_.stack_base = none;
    blas_.interval.exit = infinity;
    if constexpr (has_start) blas_.interval.entry = 0;
  }

  const SceneView& scene_;
  TraversalStack& stack_;
  uint32_t depth_ = 0;

  PreparedRay ray_;  ///< The ray in the space of the BVH that it is traversing.
  ChildGroup children_{};
  PrimitiveGroup primitives_;
  ClosestHit<query, HitFilter> best_;

  Vec3 world_origin_{0};
  Vec3 world_direction_{0};
  BlasState blas_;
};

}  // namespace twinray::kernel
