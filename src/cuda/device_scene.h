#pragma once

#include "cuda/runtime/memory.h"
#include "render/flatten/storage/flat_scene.h"

namespace twinray::cuda {

/// The device's copy of a flat scene.
class DeviceScene {
 public:
  explicit DeviceScene(DeviceMemory& memory) : memory_(&memory) {}

  /// The device memory that a copy of the scene needs.
  static uint64_t bytes_for(const FlatScene& scene);

  /// Whether upload() can do without allocating.
  bool has_room_for(const FlatScene& scene) const;

  /// Copies what has changed since the last call, and returns the bytes. Of the device's available memory, it takes
  /// room for later growth only if `spare` covers that.
  uint64_t upload(const FlatScene& scene, uint64_t spare, const Stream& stream);

  /// Frees everything, so that the next upload is whole.
  void clear() { arrays_ = {}; }

  const kernel::SceneView& view() const { return view_; }

 private:
  template <typename T>
  struct Mirror {
    DeviceBuffer<T> buffer;
    uint32_t size = 0;
    Revision seen = 0;

    Span<const T> span() const { return {buffer.data(), size}; }
  };

  DeviceMemory* memory_;
  kernel::SceneArrays<Mirror> arrays_;
  kernel::SceneView view_;
};

}  // namespace twinray::cuda
