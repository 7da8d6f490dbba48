#pragma once

#include <atomic>
#include <cstdint>

namespace twinray {

/// Says when something last changed. A reader remembers the revision that it has seen; unlike a dirty bit, nobody
/// resets it, so any number of readers can follow the same data. 0 is older than everything.
using Revision = std::uint64_t;

/// Returns a revision later than every earlier one in this process, so equal revisions mean equal contents even across
/// copies.
inline Revision next_revision() {
  static std::atomic<Revision> latest = 0;
  return ++latest;
}

}  // namespace twinray
