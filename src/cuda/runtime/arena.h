#pragma once

#include <functional>
#include <map>

#include "cuda/runtime/memory.h"

namespace twinray::cuda {

/// Hands out short-lived arrays from one allocation, since cudaMalloc() and cudaFree() are slow, and the second waits
/// for the device. All work on the arrays must go on one stream, because a freed array's memory is reused at once. An
/// array that does not fit gets an allocation of its own. The arena must outlive its arrays.
class Arena {
  using Block = std::unique_ptr<void, std::function<void(void*)>>;

 public:
  template <typename T>
  class Array {
   public:
    Array() = default;
    Array(Arena& arena, uint32_t size) : block_(arena.take(uint64_t{size} * sizeof(T))), size_(size) {}

    T* data() const { return static_cast<T*>(block_.get()); }
    uint32_t size() const { return size_; }
    Span<T> span() const { return {data(), size_}; }

   private:
    Block block_;
    uint32_t size_ = 0;
  };

  Arena(DeviceMemory& memory, uint64_t bytes) : memory_(memory), whole_(memory.allocate(bytes)), size_(bytes) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

 private:
  /// Returns the first gap that is large enough.
  Block take(uint64_t bytes) {
    constexpr uint64_t alignment = 256;  // As cudaMalloc() gives.
    bytes = (bytes / alignment + 1) * alignment;
    uint64_t start = 0;
    for (const auto& [begin, end] : taken_) {
      if (start + bytes <= begin) break;
      start = end;
    }
    if (start + bytes > size_) return memory_.allocate(bytes);
    taken_[start] = start + bytes;
    return {static_cast<std::byte*>(whole_.get()) + start, [this, start](void* /*block*/) { taken_.erase(start); }};
  }

  DeviceMemory& memory_;
  DeviceMemory::Block whole_;
  uint64_t size_;
  std::map<uint64_t, uint64_t> taken_;  ///< The end of each array in use, by its beginning.
};

}  // namespace twinray::cuda
