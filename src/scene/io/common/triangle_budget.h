#pragma once

#include <fmt/format.h>

#include <atomic>

#include "base/error.h"
#include "scene/common/limits.h"

namespace twinray::io {

/// Counts a scene's triangles as soon as a header or a count tells of them, which is before memory is spent on them.
class TriangleBudget {
 public:
  /// Throws InputError once the total is past the limit. Any thread may call it.
  void claim(uint64_t triangles) {
    const uint64_t total = total_ += min<uint64_t>(triangles, limits::triangles + 1);
    if (total <= limits::triangles) return;
    throw InputError(fmt::format("the scene is over the limit of {} triangles", limits::triangles));
  }

 private:
  std::atomic<uint64_t> total_ = 0;
};

}  // namespace twinray::io
