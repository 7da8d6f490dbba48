#pragma once

#include <span>
#include <utility>

#include "base/math/span.h"
#include "cuda/runtime/handles.h"

namespace twinray::cuda {

/// Accounts for one back end's allocations, and holds them under a cap. It must outlive them.
class DeviceMemory {
 public:
  struct Free {
    DeviceMemory* owner = nullptr;
    uint64_t bytes = 0;

    void operator()(void* block) const;
  };
  using Block = std::unique_ptr<void, Free>;

  /// `cap` is in bytes, and 0 means no limit.
  explicit DeviceMemory(uint64_t cap) : cap_(cap) {}
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;

  Block allocate(uint64_t bytes);

  /// The bytes that could still be allocated, given the cap and the card's free memory.
  uint64_t available() const;

  /// Throws DeviceError, giving both figures, unless allocations could total `bytes`, those already made included.
  void require_total(uint64_t bytes) const;

  uint64_t peak() const { return peak_; }

 private:
  uint64_t cap_;
  uint64_t used_ = 0;
  uint64_t peak_ = 0;
};

/// An array in device memory. Copies and fills are queued on a stream.
template <typename T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(DeviceMemory& memory, uint32_t size)
      : block_(memory.allocate(uint64_t{size} * sizeof(T))), size_(size) {}

  T* data() const { return static_cast<T*>(block_.get()); }
  uint32_t size() const { return block_ ? size_ : 0; }
  Span<T> span() const { return {data(), size()}; }

  /// Returns the first `size` elements. If there are too few the buffer is reallocated, and loses its contents.
  Span<T> at_least(DeviceMemory& memory, uint32_t size) {
    if (this->size() < size) {
      *this = {};
      *this = {memory, size};
    }
    return {data(), size};
  }

  void upload(std::span<const T> source, uint32_t first, const Stream& stream, std::string_view doing) {
    check(cudaMemcpyAsync(data() + first, source.data(), source.size_bytes(), cudaMemcpyHostToDevice, stream.get()),
          doing);
  }

  /// The target may be in device memory too.
  void download(std::span<T> target, const Stream& stream, std::string_view doing) const {
    check(cudaMemcpyAsync(target.data(), data(), target.size_bytes(), cudaMemcpyDefault, stream.get()), doing);
  }

  void zero(const Stream& stream, std::string_view doing) {
    check(cudaMemsetAsync(data(), 0, size() * sizeof(T), stream.get()), doing);
  }

 private:
  DeviceMemory::Block block_;
  uint32_t size_ = 0;
};

inline void wait_for(const Stream& stream, std::string_view doing) {
  check(cudaStreamSynchronize(stream.get()), doing);
}

}  // namespace twinray::cuda
