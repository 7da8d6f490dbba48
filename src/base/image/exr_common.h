#pragma once
// What reading and writing OpenEXR files share.

#include <ImfFrameBuffer.h>
#include <ImfThreading.h>
#include <tbb/global_control.h>

#include "base/image/image_file.h"

namespace twinray::codecs {

/// Returns the size of OpenEXR's thread pool, which it starts unless the host program already has.
inline int exr_thread_count() {
  static const int count = [] {
    const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    if (Imf::globalThreadCount() == 0 && allowed > 1)
      Imf::setGlobalThreadCount(static_cast<int>(min<size_t>(allowed, 32)));
    return Imf::globalThreadCount();
  }();
  return count;
}

inline Imf::Slice slice_for(const ExrChannel& channel, const Imath::Box2i& window) {
  return Imf::Slice::Make(channel.kind == ExrChannel::Kind::integer ? Imf::UINT : Imf::FLOAT, channel.first, window,
                          channel.stride);
}

}  // namespace twinray::codecs
