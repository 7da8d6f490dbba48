#include "cuda/runtime/memory.h"

#include <fmt/format.h>

#include "base/error.h"

namespace twinray::cuda {
namespace {

/// The memory that is left free for the driver, which loads kernels and sets up their stacks on first use, and rounds
/// every allocation up.
constexpr uint64_t driver_reserve = uint64_t{128} << 20;

std::string describe(uint64_t bytes) {
  return fmt::format("{} bytes ({:.1f} MiB)", bytes, static_cast<double>(bytes) / (1 << 20));
}

}  // namespace

void DeviceMemory::Free::operator()(void* block) const {
  static_cast<void>(cudaFree(block));
  owner->used_ -= bytes;
}

DeviceMemory::Block DeviceMemory::allocate(uint64_t bytes) {
  if (bytes == 0) return nullptr;
  if (cap_ != 0 && used_ + bytes > cap_) require_total(used_ + bytes);
  void* block = nullptr;
  check(cudaMalloc(&block, bytes), "allocating " + describe(bytes));
  used_ += bytes;
  peak_ = max(peak_, used_);
  return {block, Free{this, bytes}};
}

uint64_t DeviceMemory::available() const {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring its free memory");
  const uint64_t on_card = free - min<uint64_t>(free, driver_reserve);
  return cap_ != 0 ? min(on_card, cap_ - used_) : on_card;
}

void DeviceMemory::require_total(uint64_t bytes) const {
  const uint64_t room = used_ + available();
  if (bytes <= room) return;
  throw DeviceError(fmt::format("out of GPU memory: this scene and image need {}, but only {} are free{}",
                                describe(bytes), describe(room), room == cap_ ? " under the GPU memory cap" : ""));
}

}  // namespace twinray::cuda
