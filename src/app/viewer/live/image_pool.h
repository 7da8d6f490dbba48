#pragma once

#include <tbb/concurrent_queue.h>

#include <memory>

#include "cuda/gl/gl_interop.h"

namespace twinray::viewer {

/// A pool of device images, which are reused because freeing one would stall the whole GPU. An image returns to the
/// pool when its last holder releases it, on any thread, and may outlive the pool.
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
