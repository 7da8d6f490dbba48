#include "render/cpu/stream/stream_traversal.h"

#include <utility>
#include <vector>

#ifndef TWINRAY_HAS_HIGHWAY

std::span<const twinray::stream::StreamTraversal> twinray::stream::stream_traversals() { return {}; }

#else

// Highway compiles this file once for each of its targets, each time in a namespace of that name.
#define HWY_DISABLED_TARGETS (HWY_AVX3 - 1)  // The targets beyond plain AVX-512 have the lower bits.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/stream/stream_traversal.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/stream/intersection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace twinray::stream::HWY_NAMESPACE {
namespace {

constexpr uint32_t child_bits = WideNode::child_bits;

/// A kernel::ChildGroup in each lane.
struct ChildGroups {
  Words first, bits;

  HWY_INLINE WordMask is_empty() const { return (bits & all(child_bits)) == all(0U); }

  /// Removes the child whose octant each ray reaches first, and returns its index.
  HWY_INLINE Words take_nearest(const Vectors& inverse_direction) {
    Words choice = prefer(bits & all(child_bits), 0x0000ffffU, inverse_direction.z);
    choice = prefer(prefer(choice, 0x00ff00ffU, inverse_direction.y), 0x0f0f0f0fU, inverse_direction.x);
    bits = bits ^ choice;
    // The product sums a bit of each slot in its top four bits.
    const Words earlier = hn::ShiftRight<1>(bits) & all(child_bits) & (choice - all(1U));
    return first + hn::ShiftRight<28>(earlier * all(child_bits));
  }

  HWY_INLINE static Words prefer(Words choice, uint32_t lower_half, Floats component) {
    const Words nearer =
        choice & (all(lower_half) ^ hn::BitCast(words, hn::BroadcastSignBit(hn::BitCast(integers, component))));
    return hn::IfThenElse(nearer == all(0U), choice, nearer);
  }
};

/// A stack of child groups for each lane. They are shallow, so going through all levels is quicker than a gather or a
/// scatter.
class Stacks {
 public:
  HWY_INLINE void reset() {
    depths_ = all(0U);
    levels_ = 0;
  }

  HWY_INLINE void clear(WordMask chosen) { depths_ = hn::IfThenZeroElse(chosen, depths_); }

  /// Replaces the empty groups with the tops of their stacks, unless those are empty too.
  HWY_INLINE void pop_for_empty(ChildGroups& groups) {
    const Words tops = hn::IfThenElseZero(groups.is_empty(), depths_);
    for (uint32_t level = 0; level < levels_; ++level) {
      const WordMask is_top = tops == all(level + 1);
      groups = {hn::IfThenElse(is_top, groups_[level].first, groups.first),
                hn::IfThenElse(is_top, groups_[level].bits, groups.bits)};
    }
    depths_ = depths_ - hn::Min(tops, all(1U));
  }

  HWY_INLINE void push_unless_empty(const ChildGroups& groups) {
    depths_ = depths_ + hn::IfThenZeroElse(groups.is_empty(), all(1U));
    if (!hn::AllFalse(words, depths_ > all(levels_))) groups_[levels_++] = groups;
    const Words tops = hn::IfThenZeroElse(groups.is_empty(), depths_);
    for (uint32_t level = 0; level < levels_; ++level) {
      const WordMask is_top = tops == all(level + 1);
      groups_[level] = {hn::IfThenElse(is_top, groups.first, groups_[level].first),
                        hn::IfThenElse(is_top, groups.bits, groups_[level].bits)};
    }
  }

 private:
  Words depths_;
  uint32_t levels_;  ///< The greatest depth so far.
  ChildGroups groups_[kernel::max_tree_depth];
};

/// The rays in the lanes of one vector, and the nodes that they visit next.
struct Packet {
  HWY_ALIGN uint32_t ray_indices[lanes];
  LaneRecords<WideNode> nodes;
  Stacks stacks;
  bool is_busy;
};

/// The kernel::PrimitiveGroups that the rays of some packets have entered in one step.
struct PrimitiveGroups {
  using Column = std::array<uint32_t, LeafPairs::rays_per_step + lanes>;

  uint32_t count = 0;
  Column rays, first, pending, present;

  HWY_INLINE void add(Words ray_indices, const NodeVisit& visit) {
    const Words entered = visit.entered & all(~child_bits);
    const ChosenLanes with_any(entered != all(0U));
    const uint32_t end = std::exchange(count, count + with_any.count());
    with_any.store(ray_indices, &rays[end]);
    with_any.store(visit.first_primitive, &first[end]);
    with_any.store(entered, &pending[end]);
    with_any.store(visit.contents & all(~child_bits), &present[end]);
  }

  /// Lists every primitive of the groups with its ray.
  HWY_INLINE void expand_into(LeafPairs& pairs) const {
    uint32_t listed = 0;
    for (uint32_t index = 0; index < count; index += lanes) {
      Words left = hn::IfThenElseZero(hn::FirstN(words, count - index), hn::LoadU(words, &pending[index]));
      for (ChosenLanes with_any(left != all(0U)); with_any.count() > 0; with_any = ChosenLanes(left != all(0U))) {
        const Words earlier = hn::AndNot(left, left - all(1U)) & hn::LoadU(words, &present[index]);
        with_any.store(hn::LoadU(words, &rays[index]), &pairs.rays[listed]);
        with_any.store(hn::LoadU(words, &first[index]) + hn::PopulationCount(earlier), &pairs.primitives[listed]);
        listed += with_any.count();
        left = left & (left - all(1U));
      }
    }
    pairs.count = listed;
  }
};

/// Takes a stream through one BVH. Two sets of packets take turns, so that the nodes and triangles of each are fetched
/// while the other is worked on.
class Traversal {
 public:
  Traversal(Stream stream, const WideNode* nodes, uint32_t root, const LeafTriangle* triangles, LeafVisitor& visitor)
      : stream_(stream), nodes_(nodes), root_(root), triangles_(triangles), visitor_(visitor) {
    for (PacketSet& set : sets_) {
      for (Packet& packet : set.packets) {
        packet.stacks.reset();
        move_on(packet, all(root), all(stream.count), hn::FirstN(words, lanes));
      }
    }
  }

  void run() {
    for (bool is_busy = true; is_busy;) {
      is_busy = false;
      for (PacketSet& set : sets_) {
        visit_leaves(set.pairs);
        is_busy |= visit_nodes(set);
      }
    }
  }

 private:
  struct PacketSet {
    Packet packets[LeafPairs::rays_per_step / lanes];
    LeafPairs pairs;  ///< What its last step found.
  };

  /// Takes each ray of a set through one node. Returns false if the set has no rays left.
  HWY_NOINLINE bool visit_nodes(PacketSet& set) {
    PrimitiveGroups primitives;
    bool is_busy = false;
    for (Packet& packet : set.packets) {
      is_busy |= packet.is_busy;
      if (packet.is_busy) visit_node(packet, primitives);
    }
    primitives.expand_into(set.pairs);
    if (triangles_ != nullptr) {
      for (uint32_t index = 0; index < set.pairs.count; ++index) prefetch(triangles_ + set.pairs.primitives[index]);
    }
    return is_busy;
  }

  HWY_INLINE void visit_node(Packet& packet, PrimitiveGroups& primitives) {
    LaneRecords<StreamRay> rays;
    rays.point_at(stream_.rays, packet.ray_indices);
    const Row start = rays.row_at(offsetof(StreamRay, origin));
    const Vectors inverse_direction = rays.row_at(offsetof(StreamRay, inverse_direction)).xyz;
    const NodeVisit visit = intersect(packet.nodes, start, inverse_direction);
    const Words ray_indices = hn::Load(words, packet.ray_indices);
    primitives.add(ray_indices, visit);

    ChildGroups children{visit.first_child,
                         (visit.entered & all(child_bits)) | hn::ShiftLeft<1>(visit.contents & all(child_bits))};
    packet.stacks.clear(hn::RebindMask(words, start.w == all(StreamRay::finished)));
    packet.stacks.pop_for_empty(children);
    const WordMask is_idle = children.is_empty();
    const Words next_nodes = children.take_nearest(inverse_direction);
    packet.stacks.push_unless_empty(children);
    move_on(packet, next_nodes, ray_indices, is_idle);
  }

  /// Sets the nodes that a packet visits next. Its idle lanes start the stream's next rays at the root.
  HWY_INLINE void move_on(Packet& packet, Words next_nodes, Words ray_indices, WordMask is_idle) {
    const Words earlier_lanes = (all(1U) << hn::Iota(words, 0)) - all(1U);
    const Words rank = hn::PopulationCount(all(bits_of(is_idle)) & earlier_lanes);
    ray_indices = hn::IfThenElse(is_idle, hn::Min(all(next_ray_) + rank, all(stream_.count)), ray_indices);
    next_ray_ += count_bits(bits_of(is_idle));
    hn::Store(ray_indices, words, packet.ray_indices);
    packet.is_busy = !hn::AllTrue(words, ray_indices == all(stream_.count));

    HWY_ALIGN uint32_t node_indices[lanes];
    hn::Store(hn::IfThenElse(is_idle, all(root_), next_nodes), words, node_indices);
    packet.nodes.point_at(nodes_, node_indices);
    for (const uint32_t index : node_indices) prefetch(nodes_ + index);
  }

  HWY_NOINLINE void visit_leaves(LeafPairs& pairs) {
    if (pairs.count == 0) return;
    if (triangles_ == nullptr) return visitor_.visit_instances(pairs);

    hn::StoreU(all(stream_.count), words, &pairs.rays[pairs.count]);
    hn::StoreU(all(pairs.primitives[0]), words, &pairs.primitives[pairs.count]);
    uint32_t count = 0;
    for (uint32_t index = 0; index < pairs.count; index += lanes) {
      LaneRecords<StreamRay> rays;
      LaneRecords<LeafTriangle> triangles;
      rays.point_at(stream_.rays, &pairs.rays[index]);
      triangles.point_at(triangles_, &pairs.primitives[index]);
      const auto [is_hit, distance, weights] = intersect(triangles, rays);
      const ChosenLanes hits(hn::RebindMask(words, is_hit));
      hits.store(hn::LoadU(words, &pairs.rays[index]), &hits_.rays[count]);
      hits.store(hn::LoadU(words, &pairs.primitives[index]), &hits_.primitives[count]);
      hits.store(distance, &hits_.distances[count]);
      hits.store(weights.x, &hits_.weights[0][count]);
      hits.store(weights.y, &hits_.weights[1][count]);
      hits.store(weights.z, &hits_.weights[2][count]);
      count += hits.count();
    }
    hits_.count = count;
    visitor_.visit_triangles(hits_);
  }

  Stream stream_;
  const WideNode* nodes_;
  uint32_t root_;
  const LeafTriangle* triangles_;
  LeafVisitor& visitor_;
  uint32_t next_ray_ = 0;
  PacketSet sets_[2];
  TriangleHits hits_;
};

}  // namespace

void traverse(Stream stream, const WideNode* nodes, uint32_t root, const LeafTriangle* triangles,
              LeafVisitor& visitor) {
  Traversal(stream, nodes, root, triangles, visitor).run();
}

}  // namespace twinray::stream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twinray::stream {

// Highway's own dispatch needs its shared library, which takes 5 ms to load in version 1.0.
std::span<const StreamTraversal> stream_traversals() {
  static const std::vector<StreamTraversal> runnable = [] {
    std::vector<StreamTraversal> found;
#if HWY_TARGETS & HWY_AVX3
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw"))
      found.push_back({"avx512", N_AVX3::prepare, N_AVX3::traverse});
#endif
#if HWY_TARGETS & HWY_AVX2
    found.push_back({"avx2", N_AVX2::prepare, N_AVX2::traverse});
#endif
    return found;
  }();
  return runnable;
}

}  // namespace twinray::stream
#endif  // HWY_ONCE
#endif  // TWINRAY_HAS_HIGHWAY
