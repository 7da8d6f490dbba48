#pragma once

#include "base/math/bits.h"
#include "render/kernel/data/ray.h"

namespace twinray::kernel {

/// No path from a root to a leaf has more nodes than this. The builder guarantees it, so stacks never overflow.
inline constexpr uint32_t max_tree_depth = 48;

/// A compressed wide BVH node (CWBVH) with eight slots in 80 bytes, after Ylitie, Karras and Laine (2017). The slots'
/// AABBs are quantised to a grid of 255 cells a side. Bits 0, 1 and 2 of a slot's number say whether it lies towards
/// +X, +Y and +Z, so that the signs of a ray's direction give the order in which to visit them.
///
/// A slot mask has four bits for each slot: the lowest stands for a child node, the others for up to three primitives.
/// The children of a node are consecutive in their array, and so are its primitives, both in the order of these bits.
struct alignas(16) WideNode {
  static constexpr uint32_t slots = 8;
  static constexpr uint32_t primitives_per_slot = 3;
  static constexpr uint32_t child_bits = 0x11111111U;

  /// The quantised bounds along one axis, with a byte for each slot.
  struct alignas(16) Planes {
    uint32_t lower[2];
    uint32_t upper[2];
  };

  Vec3 origin;        ///< The lower corner of the grid.
  float cell_x;       ///< The size of a grid cell along X.
  uint32_t cells_yz;  ///< The cell's size along Y and Z, as the upper halves of two floats.
  uint32_t contents;  ///< The slot mask of the children and primitives that exist.
  uint32_t first_child;
  uint32_t first_primitive;
  Planes planes[3];

  TWINRAY_HD Vec3 cell() const {
    return {cell_x, bit_cast<float>(cells_yz << 16), bit_cast<float>(cells_yz & 0xffff0000U)};
  }

  /// Returns the slot mask of the contents whose AABBs the ray enters at a distance of `limit` or less. The test is
  /// conservative. With `has_start`, it leaves out those that the ray has left before `start`.
  template <bool has_start = false>
  TWINRAY_HD uint32_t intersect(const PreparedRay& ray, float limit, float start = 0) const;
};

static_assert(sizeof(WideNode) == 80);

namespace detail {

/// A byte placed in the fraction of this float adds itself to the value, which is quicker than converting it.
inline constexpr float plane_bias = 0x1p15f;
inline constexpr uint32_t plane_bias_bits = 0x47000000U;

/// One axis of a node as a ray sees it: the distance to a plane is (plane_bias + byte) * step + offset.
struct Slabs {
  uint32_t entry_planes[2], exit_planes[2];
  float step, entry_offset, exit_offset;

  TWINRAY_HD Slabs(WideNode::Planes planes, float cell, float to_origin, float inverse_direction)
      : step(cell * inverse_direction) {
    for (int word = 0; word < 2; ++word) {
      entry_planes[word] = inverse_direction < 0 ? planes.upper[word] : planes.lower[word];
      exit_planes[word] = inverse_direction < 0 ? planes.lower[word] : planes.upper[word];
    }
    // The slack covers all rounding, here and in the RayInterval of any box inside.
    const float start = to_origin * inverse_direction;
    const float slack = fma(0x1p-20f, abs(start), 0x1p-7f * abs(step));
    const float offset = fma(-plane_bias, step, start);
    entry_offset = offset - slack;
    exit_offset = offset + slack;
  }
};

// Distances are compared as signed integers, which orders the positive ones rightly and keeps the rest below them.

TWINRAY_HD int distance(const uint32_t (&planes)[2], uint32_t slot, float step, float offset) {
#ifdef __CUDA_ARCH__
  // A dot product picks the byte, shifts it and adds the bias in one instruction, which spares the busy integer pipe.
  const uint32_t factors = 256U << slot % 2 * 16;
  const uint32_t biased = slot % 4 < 2 ? __dp2a_lo(factors, planes[slot / 4], plane_bias_bits)
                                       : __dp2a_hi(factors, planes[slot / 4], plane_bias_bits);
#else
  const uint32_t biased = plane_bias_bits | (planes[slot / 4] >> slot % 4 * 8 & 0xff) << 8;
#endif
  return bit_cast<int>(fma(bit_cast<float>(biased), step, offset));
}

template <bool has_start>
TWINRAY_HD uint32_t entered_slots(const Slabs& x, const Slabs& y, const Slabs& z, float limit, float start) {
  uint32_t mask = 0;
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (uint32_t slot = 0; slot < WideNode::slots; ++slot) {
    const auto entry = [&](const Slabs& axis) {
      return distance(axis.entry_planes, slot, axis.step, axis.entry_offset);
    };
    const auto exit = [&](const Slabs& axis) { return distance(axis.exit_planes, slot, axis.step, axis.exit_offset); };
#ifdef __CUDA_ARCH__
    const int last_entry = __vimax3_s32_relu(entry(x), entry(y), entry(z));  // One instruction each from Hopper on.
    const int first_exit = __vimin3_s32(exit(x), exit(y), exit(z));
#else
    const int last_entry = max(max(entry(x), entry(y)), max(entry(z), 0));
    const int first_exit = min(min(exit(x), exit(y)), exit(z));
#endif
    if (has_start && first_exit < bit_cast<int>(start)) continue;
    if (last_entry <= min(first_exit, bit_cast<int>(limit))) mask |= 0xfU << 4 * slot;
  }
  return mask;
}

}  // namespace detail

template <bool has_start>
TWINRAY_HD uint32_t WideNode::intersect(const PreparedRay& ray, float limit, float start) const {
  const Vec3 cells = cell();
  const Vec3 to_origin = origin - ray.origin;
  return contents & detail::entered_slots<has_start>({planes[0], cells.x, to_origin.x, ray.inverse_direction.x},
                                                     {planes[1], cells.y, to_origin.y, ray.inverse_direction.y},
                                                     {planes[2], cells.z, to_origin.z, ray.inverse_direction.z}, limit,
                                                     start);
}

}  // namespace twinray::kernel
