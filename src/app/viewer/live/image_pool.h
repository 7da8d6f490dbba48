#pragma once

#include <tbb/concurrent_queue.h>

#include <memory>

#include "cuda/gl/gl_interop.h"

namespace twinray::viewer {

/// Lends device images, since freeing one would stall the whole card. An image comes back when its last holder lets
/// go of it, on whichever thread, and may outlive the pool.
class ImagePool {
 public:
  std::shared_ptr<cuda::DeviceImage> lend(uint32_t width, uint32_t height) const {
    std::shared_ptr<cuda::DeviceImage> image;
    if (!idle_->try_pop(image)) image = std::make_shared<cuda::DeviceImage>();
    image->resize(width, height);
    return {image.get(), [idle = idle_, image](cuda::DeviceImage* /*lent*/) { idle->push(image); }};
  }

 private:
  using Queue = tbb::concurrent_queue<std::shared_ptr<cuda::DeviceImage>>;
  std::shared_ptr<Queue> idle_ = std::make_shared<Queue>();
};

}  // namespace twinray::viewer
