#pragma once

#include "base/math/span.h"
#include "render/kernel/data/medium.h"

namespace twinray::kernel {

/// The solids that a point is inside, as indices of their volumes. Where they overlap, the one with the highest
/// priority fills the space, and the surfaces of the others are ignored (Schmidt and Budge, "Simple Nested
/// Dielectrics in Ray Traced Images", 2002). Among equals, and wherever a priority is 0, the last one entered wins.
///
/// Inlined code must index `entries` only by constants, and must not choose between references to two stacks. Otherwise
/// nvcc keeps all of the path or the stage that holds one in local memory, and not in registers.
struct alignas(16) MediumStack {
  static constexpr uint32_t capacity = 8;

  /// The volumes in the order of entry, followed by zeros. With more solids than that has room for, it holds the
  /// outermost five, the innermost that is known, a zero, and the number of solids besides those five.
  uint16_t entries[capacity] = {};

  TWINRAY_HD bool has_overflowed() const { return entries[innermost + 1] == 0 && entries[deep_count] != 0; }

  /// Tells a stack that has overflowed of a solid that it is in.
  TWINRAY_HD void note_innermost(uint32_t volume) {
    if (!contains(volume)) entries[innermost] = static_cast<uint16_t>(volume);
  }

  /// The index of the volume that fills the space at the point.
  TWINRAY_HD uint32_t current_volume(Span<const Volume> volumes) const {
    uint32_t winner = 0;
    TWINRAY_UNROLL
    for (const uint32_t entry : entries) {
      if (entry == 0) break;
      if (volumes[entry].priority == 0 || volumes[entry].priority >= volumes[winner].priority) winner = entry;
    }
    return winner;
  }

  TWINRAY_HD bool contains(uint32_t volume) const {
    bool is_found = false;
    bool has_ended = false;
    TWINRAY_UNROLL
    for (const uint32_t entry : entries) {
      is_found = is_found || (!has_ended && entry == volume);
      has_ended = has_ended || entry == 0;
    }
    return is_found;
  }

  /// The stack on the other side of a solid's surface. Leaving a solid that was not entered changes nothing.
  TWINRAY_HD MediumStack crossed(uint32_t volume, bool is_entering) const { return cross(*this, volume, is_entering); }

  bool operator==(const MediumStack&) const = default;

  // The places in `entries` once it has overflowed.
  static constexpr uint32_t innermost = 5, deep_count = 7;

 private:
  TWINRAY_HD_SHARED static MediumStack cross(MediumStack stack, uint32_t volume, bool is_entering) {
    if (stack.entries[deep_count] != 0 && (is_entering || stack.has_overflowed()))
      return cross_deep(stack, volume, is_entering);
    uint32_t position = capacity;
    if (is_entering) {
      while (position > 0 && stack.entries[position - 1] == 0) --position;
      stack.entries[position] = static_cast<uint16_t>(volume);
    } else {
      while (position > 0 && stack.entries[position - 1] != volume) --position;
      for (; position > 0 && position <= capacity; ++position)
        stack.entries[position - 1] = position < capacity ? stack.entries[position] : 0;
    }
    return stack;
  }

  /// The same for a stack that has overflowed or is about to.
  TWINRAY_HD static MediumStack cross_deep(MediumStack stack, uint32_t volume, bool is_entering) {
    const uint32_t before = stack.has_overflowed() ? stack.entries[deep_count] : capacity - innermost;
    const uint32_t count = is_entering ? min(before + 1, 0xffffU) : before - 1;
    if (is_entering) {
      stack.entries[innermost] = static_cast<uint16_t>(volume);
    } else if (stack.entries[innermost] != volume) {
      bool is_after = false;
      for (uint32_t position = 0; position < innermost; ++position) {
        is_after = is_after || stack.entries[position] == volume;
        if (is_after) stack.entries[position] = stack.entries[position + 1];
      }
    }
    if (count == 0) stack.entries[innermost] = 0;
    stack.entries[innermost + 1] = 0;
    stack.entries[deep_count] = static_cast<uint16_t>(count);
    return stack;
  }
};

/// The boundary of a solid, as seen by a ray that arrives with a given MediumStack.
struct MediumInterface {
  /// The ray's stack once it has crossed the boundary.
  MediumStack beyond;
  /// The index of refraction on the front side. It is 1 unless another solid touches this one, or both this solid and
  /// the one around it have priorities.
  float outside_ior = 1;
  /// Whether the boundary is ignored, because it lies within a solid of a higher priority or of the same volume.
  bool is_hidden = false;

  MediumInterface() = default;

  /// `touching` is Hit::touching_volume. The ray then goes straight from one of the two solids into the other.
  TWINRAY_HD MediumInterface(Span<const Volume> volumes, const MediumStack& before, uint32_t volume, bool is_entering,
                             uint32_t touching)
      : beyond(before) {
    if (volume == 0) return;
    if (touching != 0) {
      const MediumStack between = before.crossed(is_entering ? touching : volume, false);
      const uint32_t priority = volumes[volume].priority;
      beyond = between.crossed(is_entering ? volume : touching, true);
      outside_ior = volumes[touching].ior;
      is_hidden = touching == volume || (priority > 0 && volumes[between.current_volume(volumes)].priority > priority);
      return;
    }
    beyond = before.crossed(volume, is_entering);
    const uint32_t outside = is_entering ? before.current_volume(volumes) : beyond.current_volume(volumes);
    if (volumes[volume].priority == 0 || volumes[outside].priority == 0) return;
    outside_ior = volumes[outside].ior;
    is_hidden = outside == volume || volumes[outside].priority > volumes[volume].priority;
  }
};

}  // namespace twinray::kernel
