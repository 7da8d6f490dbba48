#pragma once

#include "render/kernel/geometry/round_shapes.h"
#include "render/kernel/scene_view.h"

namespace twinray::kernel {

enum class Query : uint8_t { closest_hit, any_hit };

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

/// Of two hits at the same distance the one of lower rank wins. It goes by the material's precedence, then by the
/// shape's place in the scene, and in the lower 32 bits by the triangle's place in its mesh.
TWINRAY_HD uint64_t rank_of(const SceneView& scene, const Hit& hit) {
  const Object& object = scene.objects[scene.object_of(hit)];
  const auto precedence = static_cast<uint32_t>(scene.materials[object.material].precedence);
  return uint64_t{precedence << 28 | object.id} << 32 | scene.primitive_of(hit);
}

/// A sieve says whether a hit counts, given the coordinates of its Spot. Its answer may depend on nothing that changes
/// during the walk.
struct EveryHit {
  TWINRAY_HD bool operator()(const SceneView& /*scene*/, const Hit& /*hit*/, Vec3 /*coordinates*/) const {
    return true;
  }
};

/// One ray's walk through the scene, cut into steps so that a GPU warp can keep its lanes doing the same kind of step.
/// While the ray is not finished, call visit_primitive() if it has_primitives() and else visit_node(); then settle().
///
/// The ray walks the shared world-space tree first, and then the top tree, whose leaves are instances. Without
/// `has_instances` the second part is compiled out. The stack is kept apart so that the rest can stay in registers.
template <Query query, bool has_instances, typename Sieve = EveryHit>
class Traversal {
 public:
  TWINRAY_HD Traversal(const SceneView& scene, TraversalStack& stack) : scene_(scene), stack_(stack) {}

  TWINRAY_HD void start(const Ray& ray, Sieve sieve = {}) {
    sieve_ = sieve;
    hit_ = {.t = ray.limit};
    ray_ = {ray.origin, ray.direction};
    children_ = ChildGroup::of_root(scene_.shared_root);
    primitives_.pending = 0;
    depth_ = 0;
    if constexpr (has_instances) {
      stack()[depth_++] = ChildGroup::of_root(scene_.top_root);
      world_direction_ = ray.direction;
      world_origin_ = ray.origin;
      below_ = {.floor = depth_};
    }
  }

  TWINRAY_HD bool has_primitives() const { return !primitives_.empty() && !(query == Query::any_hit && hit_); }

  TWINRAY_HD void visit_node() {
    const uint32_t index = children_.take_nearest(ray_.inverse_direction);
    set_children_aside();
    const WideNode node = scene_.nodes[index];
    const uint32_t entered = node.intersect(ray_, hit_.t);
    children_ = {node.first_child, (entered & WideNode::child_bits) | (node.contents & WideNode::child_bits) << 1};
    primitives_ = {node.first_primitive, entered & ~WideNode::child_bits, node.contents & ~WideNode::child_bits};
  }

  TWINRAY_HD void visit_primitive() {
    const uint32_t index = primitives_.take();
    if (has_instances && below_.floor == none) {
      visit_instance(index);
    } else if (const auto [t, weights] = scene_.triangles[index].intersect(ray_); t > 0) {
      offer(has_instances ? Hit{below_.stretch.confine(t), below_.instance, index} : Hit{t, none, index}, weights);
    }
  }

  /// Finds the next step. Returns false if there is none: the ray is finished.
  TWINRAY_HD bool settle() {
    if (query == Query::any_hit && hit_) return false;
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

  TWINRAY_HD const Hit& hit() const { return hit_; }

 private:
  /// The ray's stay in a tree of triangles.
  struct Descent {
    uint32_t floor = none;  ///< The depth of the stack on entering; none while the ray is in the top tree.
    uint32_t instance = none;
    Stretch stretch{0, infinity};  ///< Within the instance's box.
    PrimitiveGroup other_instances;
  };

  TWINRAY_HD Span<ChildGroup> stack() const { return {stack_, std::extent_v<TraversalStack>}; }

  TWINRAY_HD void set_children_aside() {
    if (!children_.empty()) stack()[depth_++] = children_;
  }

  TWINRAY_HD void visit_instance(uint32_t index) {
    const Instance& instance = scene_.instances[index];
    const Stretch stretch = Stretch::inside(instance.bounds, ray_);
    if (!stretch.exists() || stretch.entry > hit_.t) return;

    const Ray local = instance.to_local({world_origin_, world_direction_});
    if (instance.root >= Instance::unit_disk) {
      const Vec2 roots =
          instance.root == Instance::unit_disk ? Vec2(intersect_unit_disk(local), 0) : intersect_unit_sphere(local);
      for (const float t : {roots.x, roots.y}) {
        if (t > 0) offer({stretch.confine(t), index, none}, multiply_add(local.direction, t, local.origin));
      }
      return;
    }
    set_children_aside();
    below_ = {depth_, index, stretch, primitives_};
    ray_ = {local.origin, local.direction};
    children_ = ChildGroup::of_root(instance.root);
    primitives_.pending = 0;
  }

  TWINRAY_HD void return_to_top() {
    if (below_.instance != none) ray_ = {world_origin_, world_direction_};
    primitives_ = below_.other_instances;
    below_.floor = none;
  }

  TWINRAY_HD void offer(const Hit& candidate, Vec3 coordinates) {
    if (has_instances && !(candidate.t > 0)) return;
    const bool is_tie = query == Query::closest_hit && candidate.t == hit_.t && hit_;
    const bool is_better = candidate.t < hit_.t || (is_tie && rank_of(scene_, candidate) < rank_of(scene_, hit_));
    if (is_better && sieve_(scene_, candidate, coordinates)) hit_ = candidate;
  }

  const SceneView& scene_;
  TraversalStack& stack_;
  uint32_t depth_ = 0;

  PreparedRay ray_;  ///< In the space of the tree that it is in.
  ChildGroup children_{};
  PrimitiveGroup primitives_;
  Hit hit_;
  Sieve sieve_{};

  Vec3 world_origin_{0};
  Vec3 world_direction_{0};
  Descent below_;
};

/// Walks one ray to its end. For Query::any_hit, only whether there is a hit is independent of the tree.
template <Query query, bool has_instances = true, typename Sieve = EveryHit>
TWINRAY_HD_SHARED Hit cast(const SceneView& scene, Ray ray, Sieve sieve = {}) {
  TraversalStack stack;
  Traversal<query, has_instances, Sieve> traversal(scene, stack);
  traversal.start(ray, sieve);
  while (traversal.advance()) {
  }
  return traversal.hit();
}

}  // namespace twinray::kernel
