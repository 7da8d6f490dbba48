#pragma once

#include "render/cpu/stream/stream_traversal.h"

namespace twinray::stream {

/// Returns the traversal that the environment variable TWINRAY_SIMD names, and by default the fastest. It is null for
/// `none`, or if there is no other. Throws if the variable names one that cannot be used here.
const StreamTraversal* chosen_traversal();

}  // namespace twinray::stream
