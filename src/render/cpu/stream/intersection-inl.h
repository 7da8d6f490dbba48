// The tests of kernel/accel/wide_node.h and kernel/data/leaf_triangle.h, for a ray and a record in each lane. They
// perform the same operations in the same order, and so give the same bits.

#if defined(TWINRAY_INTERSECTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TWINRAY_INTERSECTION_INL_H
#undef TWINRAY_INTERSECTION_INL_H
#else
#define TWINRAY_INTERSECTION_INL_H
#endif

#include "render/cpu/stream/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace twinray::stream::HWY_NAMESPACE {

using kernel::LeafTriangle;
using kernel::WideNode;

HWY_INLINE Floats nonzero(Floats value) { return hn::IfThenElse(hn::Abs(value) < all(0x1p-60f), all(0x1p-60f), value); }

/// Does for a stream what the constructor of PreparedRay does.
inline void prepare(Stream stream) {
  for (uint32_t first = 0; first < stream.count; first += lanes) {
    HWY_ALIGN uint32_t indices[lanes];
    hn::Store(hn::Iota(words, first), words, indices);
    LaneRecords<StreamRay> rays;
    rays.point_at(stream.rays, indices);
    const Vectors given = rays.row_at(offsetof(StreamRay, direction)).xyz;
    const Vectors direction{nonzero(given.x), nonzero(given.y), nonzero(given.z)};
    const Vectors inverse{all(1.0f) / direction.x, all(1.0f) / direction.y, all(1.0f) / direction.z};
    const Vectors size{hn::Abs(direction.x), hn::Abs(direction.y), hn::Abs(direction.z)};
    const MainAxis axis{size.x > hn::Max(size.y, size.z), size.y > size.z};
    const Vectors permuted = axis.put_last(direction);
    const Floats scale = axis.put_last(inverse).z;

    HWY_ALIGN float columns[6][lanes];
    const Floats values[6] = {inverse.x,          inverse.y,
                              inverse.z,          axis.pick(all(0.0f), all(1.0f), all(2.0f)),
                              permuted.x * scale, permuted.y * scale};
    for (int column = 0; column < 6; ++column) hn::Store(values[column], floats, columns[column]);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      StreamRay& ray = stream.rays[first + lane];
      ray.inverse_direction = {columns[0][lane], columns[1][lane], columns[2][lane]};
      ray.main_axis = static_cast<uint32_t>(static_cast<int>(columns[3][lane]));
      ray.shear = {columns[4][lane], columns[5][lane]};
    }
  }
}

/// One axis of each lane's node, as kernel::detail::Slabs.
class Slabs {
 public:
  HWY_INLINE Slabs(const Row& planes, Floats cell, Floats to_origin, Floats inverse_direction)
      : step_(cell * inverse_direction) {
    const FloatMask is_backwards = inverse_direction < all(0.0f);
    const Floats lower[2] = {planes.xyz.x, planes.xyz.y};
    const Floats upper[2] = {planes.xyz.z, planes.w};
    for (int word = 0; word < 2; ++word) {
      entry_planes_[word] = bits_of(hn::IfThenElse(is_backwards, upper[word], lower[word]));
      exit_planes_[word] = bits_of(hn::IfThenElse(is_backwards, lower[word], upper[word]));
    }
    const Floats start = to_origin * inverse_direction;
    const Floats slack = hn::MulAdd(all(0x1p-20f), hn::Abs(start), all(0x1p-7f) * hn::Abs(step_));
    const Floats offset = hn::NegMulAdd(all(kernel::detail::plane_bias), step_, start);
    entry_offset_ = offset - slack;
    exit_offset_ = offset + slack;
  }

  template <int slot>
  HWY_INLINE Integers entry() const {
    return distance<slot % 4>(entry_planes_[slot / 4], entry_offset_);
  }

  template <int slot>
  HWY_INLINE Integers exit() const {
    return distance<slot % 4>(exit_planes_[slot / 4], exit_offset_);
  }

 private:
  template <int byte>
  HWY_INLINE Integers distance(Words planes, Floats offset) const {
    if constexpr (byte == 0) planes = hn::ShiftLeft<8>(planes);
    if constexpr (byte > 1) planes = hn::ShiftRight<8 * (byte - 1)>(planes);
    const Words biased = hn::OrAnd(all(kernel::detail::plane_bias_bits), planes, all(0xff00U));
    return hn::BitCast(integers, hn::MulAdd(hn::BitCast(floats, biased), step_, offset));
  }

  Words entry_planes_[2], exit_planes_[2];
  Floats step_, entry_offset_, exit_offset_;
};

/// Returns the slot mask of the slots from `slot` on that each ray misses.
template <int slot = 0>
HWY_INLINE Words missed_slots(const Slabs& x, const Slabs& y, const Slabs& z, Integers reach) {
  if constexpr (slot == WideNode::slots) {
    return hn::Zero(words);
  } else {
    const Integers last_entry =
        hn::Max(hn::Max(x.entry<slot>(), y.entry<slot>()), hn::Max(z.entry<slot>(), hn::Zero(integers)));
    const Integers first_exit = hn::Min(hn::Min(x.exit<slot>(), y.exit<slot>()), hn::Min(z.exit<slot>(), reach));
    const WordMask is_missed = hn::RebindMask(words, last_entry > first_exit);
    return hn::IfThenElseZero(is_missed, all(0xfU << 4 * slot)) | missed_slots<slot + 1>(x, y, z, reach);
  }
}

/// The links of each lane's node, and which of its contents the lane's ray enters.
struct NodeVisit {
  Words contents, entered, first_child, first_primitive;
};

/// `start` holds the rays' origins and reaches.
HWY_INLINE NodeVisit intersect(const LaneRecords<WideNode>& nodes, const Row& start, const Vectors& inverse) {
  const auto [origin, cell_x] = nodes.row_at(offsetof(WideNode, origin));
  const Row links = nodes.row_at(offsetof(WideNode, cells_yz));
  const Floats cell_y = hn::BitCast(floats, hn::ShiftLeft<16>(bits_of(links.xyz.x)));
  const Floats cell_z = hn::BitCast(floats, bits_of(links.xyz.x) & all(0xffff0000U));
  constexpr size_t planes = offsetof(WideNode, planes);
  constexpr size_t stride = sizeof(WideNode::Planes);
  const Words missed = missed_slots({nodes.row_at(planes), cell_x, origin.x - start.xyz.x, inverse.x},
                                    {nodes.row_at(planes + stride), cell_y, origin.y - start.xyz.y, inverse.y},
                                    {nodes.row_at(planes + 2 * stride), cell_z, origin.z - start.xyz.z, inverse.z},
                                    hn::BitCast(integers, start.w));
  const Words contents = bits_of(links.xyz.y);
  return {contents, hn::AndNot(missed, contents), bits_of(links.xyz.z), bits_of(links.w)};
}

HWY_INLINE Floats difference_of_products(Floats a, Floats b, Floats c, Floats d) {
  const Floats product = c * d;
  return hn::MulSub(a, b, product) + hn::NegMulAdd(c, d, product);
}

/// Returns one coordinate of the three corners of each lane's triangle, relative to the ray's origin.
HWY_INLINE Vectors corners_along(const LaneRecords<LeafTriangle>& triangles, size_t axis, Floats origin) {
  const Vectors corners = triangles.row_at(axis * sizeof(LeafTriangle::Row)).xyz;
  return {corners.x - origin, corners.y - origin, corners.z - origin};
}

HWY_INLINE Vectors sheared(const Vectors& across, const Vectors& along, Floats shear) {
  return {hn::NegMulAdd(along.x, shear, across.x), hn::NegMulAdd(along.y, shear, across.y),
          hn::NegMulAdd(along.z, shear, across.z)};
}

struct TriangleIntersections {
  FloatMask is_hit;  ///< Whether there is a hit within the ray's reach.
  Floats distance;
  Vectors weights;
};

HWY_INLINE TriangleIntersections intersect(const LaneRecords<LeafTriangle>& triangles,
                                           const LaneRecords<StreamRay>& rays) {
  const auto [origin, reach] = rays.row_at(offsetof(StreamRay, origin));
  const auto [inverse, axis_number] = rays.row_at(offsetof(StreamRay, inverse_direction));
  const Vectors shear = rays.row_at(offsetof(StreamRay, shear)).xyz;
  const MainAxis axis{hn::RebindMask(floats, bits_of(axis_number) == all(0U)),
                      hn::RebindMask(floats, bits_of(axis_number) == all(1U))};
  const Vectors x = corners_along(triangles, 0, origin.x);
  const Vectors y = corners_along(triangles, 1, origin.y);
  const Vectors z = corners_along(triangles, 2, origin.z);

  const Vectors along = axis.pick(x, y, z);
  const Vectors u = sheared(axis.pick(y, z, x), along, shear.x);
  const Vectors v = sheared(axis.pick(z, x, y), along, shear.y);
  const Vectors weights{difference_of_products(u.y, v.z, u.z, v.y), difference_of_products(u.z, v.x, u.x, v.z),
                        difference_of_products(u.x, v.y, u.y, v.x)};
  const FloatMask is_within_edges = hn::Xor(least(weights) < all(0.0f), greatest(weights) > all(0.0f));

  const Vectors lower{least(x) * inverse.x, least(y) * inverse.y, least(z) * inverse.z};
  const Vectors upper{greatest(x) * inverse.x, greatest(y) * inverse.y, greatest(z) * inverse.z};
  const Floats entry =
      hn::Max(greatest({hn::Min(lower.x, upper.x), hn::Min(lower.y, upper.y), hn::Min(lower.z, upper.z)}), all(0.0f));
  const Floats exit = least({hn::Max(lower.x, upper.x), hn::Max(lower.y, upper.y), hn::Max(lower.z, upper.z)});
  const Floats slack =
      all(0x1p-22f) * hn::Abs(axis.pick(upper.x, upper.y, upper.z) - axis.pick(lower.x, lower.y, lower.z));
  const FloatMask is_within_box = entry <= hn::MulAdd(exit, all(1 + 0x1p-21f), slack);

  const Floats to_plane = hn::MulAdd(weights.x, along.x, hn::MulAdd(weights.y, along.y, weights.z * along.z)) /
                          (weights.x + weights.y + weights.z) * axis.pick(inverse.x, inverse.y, inverse.z);
  const Floats distance = hn::Max(hn::IfThenElse(to_plane < exit, to_plane, exit), entry);
  return {hn::And(hn::And(is_within_edges, is_within_box), hn::And(distance > all(0.0f), distance <= reach)), distance,
          weights};
}

}  // namespace twinray::stream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
