#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "cuda/bvh_builder.h"
#include "cuda/runtime/launch.cuh"
#include "render/bvh/ploc.h"

namespace twinray::cuda {

template <typename Step>
__global__ void run_step(uint32_t count, Step step) {
  if (thread_index() < count) step(thread_index());
}

/// The executor that runs the BVH builder on the GPU; bvh::HostExecutor documents its functions. It waits for the
/// device only where it returns something to the host.
class DeviceExecutor {
 public:
  DeviceExecutor(DeviceMemory& memory, const Stream& stream) : memory_(memory), stream_(stream) {}

  template <typename T>
  DeviceBuffer<T> allocate(uint32_t size) {
    return {memory_, size};
  }

  template <typename T>
  DeviceBuffer<T> upload(std::span<const T> items) {
    DeviceBuffer<T> copy = allocate<T>(static_cast<uint32_t>(items.size()));
    copy.upload(items, 0, stream_, doing);
    return copy;
  }

  template <typename T>
  std::vector<T> download(Span<T> items, uint32_t count) {
    std::vector<T> copy(count);
    check(cudaMemcpyAsync(copy.data(), items.data(), count * sizeof(T), cudaMemcpyDeviceToHost, stream_.get()), doing);
    wait_for(stream_, doing);
    return copy;
  }

  template <typename Step>
  void for_each(uint32_t count, Step step) {
    if (count > 0) launch(run_step<Step>, {count}, stream_.get(), doing, count, step);
  }

  uint32_t exclusive_scan(Span<uint32_t> counts, uint32_t size) {
    check(cudaMemsetAsync(counts.data() + size, 0, sizeof(uint32_t), stream_.get()), doing);
    with_scratch([&](void* scratch, size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(scratch, bytes, counts.data(), size + 1, stream_.get());
    });
    return download(Span(counts.data() + size, 1), 1).front();
  }

  DeviceBuffer<uint32_t> sorted_indices(DeviceBuffer<bvh::MortonCode> codes) {
    const uint32_t count = codes.size();
    const auto other_codes = allocate<bvh::MortonCode>(count);
    DeviceBuffer<uint32_t> orders[]{allocate<uint32_t>(count), allocate<uint32_t>(count)};
    uint32_t* const unsorted = orders[0].data();
    for_each(count, TWINRAY_STEP(uint32_t index) { unsorted[index] = index; });

    cub::DoubleBuffer keys(codes.data(), other_codes.data());
    cub::DoubleBuffer values(orders[0].data(), orders[1].data());
    with_scratch([&](void* scratch, size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, count, 0, 128, stream_.get());
    });
    return std::move(orders[values.selector]);
  }

 private:
  static constexpr std::string_view doing = "building a BVH";

  /// Calls a CUB function twice: first to ask how much scratch memory it needs, and then to do the work.
  template <typename Call>
  void with_scratch(Call call) {
    size_t bytes = 0;
    check(call(nullptr, bytes), doing);
    if (bytes > scratch_.size()) scratch_ = allocate<std::byte>(static_cast<uint32_t>(bytes));
    check(call(scratch_.data(), bytes), doing);
  }

  DeviceMemory& memory_;
  const Stream& stream_;
  DeviceBuffer<std::byte> scratch_;
};

WideBvh build_bvh(std::span<const Bounds> boxes, const bvh::Extent& extent, const SahCosts& costs, DeviceMemory& memory,
                  const Stream& stream) {
  DeviceExecutor executor(memory, stream);
  return bvh::build_on(executor, boxes, extent, costs);
}

}  // namespace twinray::cuda
