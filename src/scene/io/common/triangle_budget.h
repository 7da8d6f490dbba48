#pragma once

#include <fmt/format.h>

#include <atomic>

#include "base/error.h"
#include "scene/common/limits.h"

namespace twinray::io {

/// Enforces the limit on a scene's triangles. Readers claim them as soon as a header declares them, which is before any
/// memory is spent on them.
class TriangleBudget {
 public:
  /// Adds triangles to the total, and throws InputError once that is past the limit. Any thread may call it.
  void claim(uint64_t triangles) {
    const uint64_t total = total_ += min<uint64_t>(triangles, limits::triangles + 1);
    if (total <= limits::triangles) return;
    throw InputError(fmt::format("the scene is over the limit of {} triangles", limits::triangles));
  }

  uint64_t total() const { return total_; }

 private:
  std::atomic<uint64_t> total_ = 0;
};

}  // namespace twinray::io
