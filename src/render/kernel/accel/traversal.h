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
    const auto prefer = [&](uint32_t lower_half, float heading) {
      const uint32_t nearer = choice & (lower_half ^ static_cast<uint32_t>(bit_cast<int>(heading) >> 31));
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

/// Room for the groups that a ray sets aside: one for each level of the top tree and of a tree below it.
using TraversalStack = ChildGroup[2 * max_tree_depth + 1];

/// One ray's walk through the scene, cut into steps so that a GPU warp can keep its lanes doing the same kind of step.
/// While the ray is not finished, call visit_primitive() if it has_primitives() and else visit_node(); then settle().
///
/// The ray walks the shared world-space tree first, and then the top tree, whose leaves are instances. Without
/// `has_instances` the second part is compiled out. The stack is kept apart so that the rest can stay in registers.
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
      below_ = {.floor = depth_};
    }
  }

  TWINRAY_HD bool has_primitives() const { return !primitives_.empty() && !best_.is_final(); }

  TWINRAY_HD void visit_node() {
    const uint32_t index = children_.take_nearest(ray_.inverse_direction);
    set_children_aside();
    const WideNode node = scene_.nodes[index];
    const uint32_t entered = node.intersect<has_start>(
        ray_, has_instances ? best_.reach_within(below_.interval) : best_.hit.t, best_.start_within(below_.interval));
    children_ = {node.first_child, (entered & WideNode::child_bits) | (node.contents & WideNode::child_bits) << 1};
    primitives_ = {node.first_primitive, entered & ~WideNode::child_bits, node.contents & ~WideNode::child_bits};
  }

  TWINRAY_HD void visit_primitive() {
    const uint32_t index = primitives_.take();
    if (has_instances && below_.floor == none) {
      visit_instance(index);
    } else if (const auto [t, contact] = scene_.triangles[index].intersect(ray_); t > 0) {
      if constexpr (has_instances) {
        best_.offer_within(below_.interval, scene_, {t, below_.instance, index}, contact);
      } else {
        best_.offer(scene_, {t, none, index}, contact);
      }
    }
  }

  /// Finds the next step. Returns false if there is none: the ray is finished.
  TWINRAY_HD bool settle() {
    if (best_.is_final()) return false;
    if (has_primitives() || !children_.empty()) return true;
    if (has_instances && depth_ == below_.floor) {
      return_to_top();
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
    return settle();
  }

  TWINRAY_HD const Hit& hit() const { return best_.hit; }

 private:
  static constexpr bool has_start = ClosestHit<query, HitFilter>::has_start;

  /// The ray's stay in a tree of triangles.
  struct Descent {
    uint32_t floor = none;  ///< The depth of the stack on entering; none while the ray is in the top tree.
    uint32_t instance = none;
    RayInterval interval{0, infinity};  ///< Within the instance's box.
    PrimitiveGroup other_instances;
  };

  TWINRAY_HD Span<ChildGroup> stack() const { return {stack_, std::extent_v<TraversalStack>}; }

  TWINRAY_HD void set_children_aside() {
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
    set_children_aside();
    below_ = {depth_, index, interval, primitives_};
    ray_ = {local.origin, local.direction};
    children_ = ChildGroup::of_root(instance.root);
    primitives_.pending = 0;
  }

  TWINRAY_HD void return_to_top() {
    if (below_.instance != none) ray_ = {world_origin_, world_direction_};
    primitives_ = below_.other_instances;
    below_.floor = none;
    below_.interval.exit = infinity;
    if constexpr (has_start) below_.interval.entry = 0;
  }

  const SceneView& scene_;
  TraversalStack& stack_;
  uint32_t depth_ = 0;

  PreparedRay ray_;  ///< In the space of the tree that it is in.
  ChildGroup children_{};
  PrimitiveGroup primitives_;
  ClosestHit<query, HitFilter> best_;

  Vec3 world_origin_{0};
  Vec3 world_direction_{0};
  Descent below_;
};

}  // namespace twinray::kernel
