#include "render/debug/fault.h"

#include <fmt/format.h>

namespace twinray {

SampleError error_for(const kernel::Fault& fault, const kernel::SceneView& scene, std::string_view other_buffer) {
  std::string_view buffer = other_buffer.empty() ? "the traversal's stack" : other_buffer;
  uint32_t label = 0;
  kernel::for_each_array([&](const char* name) { buffer = ++label == fault.overrun.label ? name : buffer; });

  const SampleError::Sample sample{fault.sample.pixel % scene.camera.width, fault.sample.pixel / scene.camera.width,
                                   fault.sample.index};
  return {fmt::format("index {} is out of range for {}, of size {}, while {} at bounce {} of sample {} of pixel {},{}",
                      fault.overrun.index, buffer, fault.overrun.size, describe(fault.stage), fault.bounce,
                      sample.index, sample.x, sample.y),
          sample};
}

}  // namespace twinray
