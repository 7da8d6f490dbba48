#pragma once

#include "base/math/span.h"
#include "render/kernel/data/medium.h"

namespace twinray::kernel {

/// The solids that a point is inside, as indices of their volumes. Where they overlap, the one with the highest
/// priority fills the space, and the surfaces of the others are not there (Schmidt and Budge, "Simple Nested
/// Dielectrics in Ray Traced Images", 2002). Among equals, and wherever a priority is 0, the last one entered wins.
struct alignas(16) MediumStack {
  static constexpr uint32_t capacity = 8;

  uint16_t entries[capacity] = {};  ///< In the order of entry, and then zeros.

  /// The volume that fills the space.
  TWINRAY_HD uint32_t filling(Span<const Volume> volumes) const {
    uint32_t winner = 0;
    for (const uint32_t entry : entries) {
      if (entry == 0) break;
      if (volumes[entry].priority == 0 || volumes[entry].priority >= volumes[winner].priority) winner = entry;
    }
    return winner;
  }

  /// On the other side of a solid's surface. Entering a ninth solid, or leaving one that was not entered, does nothing.
  TWINRAY_HD MediumStack crossed(uint32_t volume, bool is_entering) const {
    MediumStack result = *this;
    uint32_t place = capacity;
    if (is_entering) {
      while (place > 0 && entries[place - 1] == 0) --place;
      if (place < capacity) result.entries[place] = static_cast<uint16_t>(volume);
    } else {
      while (place > 0 && entries[place - 1] != volume) --place;
      for (; place > 0 && place <= capacity; ++place) result.entries[place - 1] = place < capacity ? entries[place] : 0;
    }
    return result;
  }

  bool operator==(const MediumStack&) const = default;
};

/// A solid's surface, as a ray with some MediumStack finds it.
struct MediumInterface {
  MediumStack beyond;
  float outside_ior = 1;   ///< On the front side. Only solids that have priorities know of each other's indices.
  bool is_hidden = false;  ///< It lies within a solid of a higher priority, or within more of the same.

  MediumInterface() = default;

  TWINRAY_HD MediumInterface(Span<const Volume> volumes, const MediumStack& before, uint32_t volume, bool is_entering)
      : beyond(before) {
    if (volume == 0) return;
    beyond = before.crossed(volume, is_entering);
    const uint32_t outside = (is_entering ? before : beyond).filling(volumes);
    if (volumes[volume].priority == 0 || volumes[outside].priority == 0) return;
    outside_ior = volumes[outside].ior;
    is_hidden = outside == volume || volumes[outside].priority > volumes[volume].priority;
  }
};

}  // namespace twinray::kernel
