#pragma once

#include "cuda/runtime/memory.h"
#include "render/flatten/storage/flat_scene.h"

namespace twinray::cuda {

/// The GPU's copy of a flat scene. This is where the scene is uploaded.
class DeviceScene {
 public:
  explicit DeviceScene(DeviceMemory& memory) : memory_(&memory) {}

  /// The device memory that a copy of the scene needs.
  static uint64_t bytes_for(const FlatScene& scene);

  /// Whether upload() can do without allocating.
  bool has_room_for(const FlatScene& scene) const;

  /// Uploads the pages that have changed since the last call, and returns the number of bytes copied. It allocates up
  /// to `spare` bytes more than it needs, as room for the arrays to grow.
  uint64_t upload(const FlatScene& scene, uint64_t spare, const Stream& stream);

  /// Frees all arrays, so that the next upload copies the whole scene.
  void clear() {
    arrays_ = {};
    guide_ = {};
  }

  const kernel::SceneView& view() const { return view_; }

 private:
  /// The device's copy of one VersionedArray.
  template <typename T>
  struct Mirror {
    DeviceBuffer<T> buffer;
    uint32_t size = 0;
    Revision seen = 0;  ///< The array's revision at the last upload.

    Span<const T> span() const { return {buffer.data(), size}; }
  };

  struct GuideMirror {
    Mirror<kernel::GuideNode> nodes;
    Mirror<kernel::GuideCell> cells;
  };

  DeviceMemory* memory_;
  GuideMirror guide_;
  kernel::SceneArrays<Mirror> arrays_;
  kernel::SceneView view_;
};

}  // namespace twinray::cuda
