#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "base/huge_pages.h"
#include "base/stopwatch.h"
#include "cuda/bvh_builder.h"
#include "cuda/runtime/arena.h"
#include "cuda/runtime/launch.cuh"
#include "render/bvh/ploc.h"

namespace twinray::cuda {

constexpr std::string_view doing = "building a BVH";

/// The size of the arena. It holds all of PLOC's arrays but the largest, for which room would lie unused while the BVH
/// is collapsed, when awkward boxes need the most memory.
constexpr uint64_t arena_bytes_per_box = 84;

/// Most prefix sums are this short. Their time is that of launching kernels, so one block does all of the work.
constexpr uint32_t longest_scan_in_block = 4 * largest_block_size;

template <typename CountOf>
__global__ void __launch_bounds__(largest_block_size)
    scan_in_block(Span<uint32_t> sums, uint32_t size, CountOf count_of, uint32_t* total) {
  using Scan = cub::BlockScan<uint32_t, largest_block_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  constexpr uint32_t items = longest_scan_in_block / largest_block_size;
  const uint32_t first = threadIdx.x * items;
  uint32_t counts[items];
  for (uint32_t item = 0; item < items; ++item) counts[item] = first + item < size ? count_of(first + item) : 0;
  uint32_t all = 0;
  Scan(storage).ExclusiveSum(counts, counts, all);
  for (uint32_t item = 0; item < items && first + item < size; ++item) sums[first + item] = counts[item];
  if (threadIdx.x == 0) *total = all;
}

template <typename Step>
__global__ void run_step(uint32_t count, Step step) {
  if (thread_index() < count) step(thread_index());
}

/// Gives a device lambda a return type that host code can see, as Thrust needs.
template <typename CountOf>
struct Counter {
  CountOf count_of;

  __device__ uint32_t operator()(uint32_t index) const { return count_of(index); }
};

/// The executor that runs the BVH builder on the GPU; bvh::HostExecutor documents its functions. It waits for the
/// device only where it returns something to the host.
class DeviceExecutor {
 public:
  template <typename T>
  using Array = Arena::Array<T>;

  static constexpr uint32_t enough_iterations = 1U << 17;

  DeviceExecutor(Arena& arena, const Stream& stream, std::span<ScanTotal> totals)
      : arena_(arena), stream_(stream), totals_(totals) {}

  template <typename T>
  Array<T> allocate(uint32_t size) {
    return {arena_, size};
  }

  template <typename T>
  std::vector<T> download(Span<T> items, uint32_t count) {
    std::vector<T> copy;
    copy.reserve(count);
    prefer_huge_pages(copy.data(), count * sizeof(T));
    copy.resize(count);
    check(cudaMemcpyAsync(copy.data(), items.data(), count * sizeof(T), cudaMemcpyDeviceToHost, stream_.get()), doing);
    wait_for(stream_, doing);
    return copy;
  }

  template <typename Step>
  void for_each(uint32_t count, Step step) {
    if (count > 0) launch(run_step<Step>, {count}, stream_.get(), doing, count, step);
  }

  template <typename CountOf>
  const ScanTotal& exclusive_scan(Span<uint32_t> sums, uint32_t size, CountOf count_of) {
    const ScanTotal& result = totals_[scan_count_++ % totals_.size()];
    uint32_t* const total = result.value.get();
    if (size <= longest_scan_in_block) {
      launch(scan_in_block<CountOf>, {largest_block_size, largest_block_size}, stream_.get(), doing, sums, size,
             count_of, total);
    } else {
      const auto counts =
          thrust::make_transform_iterator(thrust::counting_iterator<uint32_t>(0), Counter<CountOf>{count_of});
      with_scratch([&](void* scratch, size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, counts, sums.data(), size, stream_.get());
      });
      for_each(1, TWINRAY_STEP(uint32_t /*index*/) { *total = sums[size - 1] + count_of(size - 1); });
    }
    check(cudaEventRecord(result.written.get(), stream_.get()), doing);
    return result;
  }

  Array<uint32_t> sorted_indices(Array<bvh::MortonCode> codes) {
    const uint32_t count = codes.size();
    const auto other_codes = allocate<bvh::MortonCode>(count);
    Array<uint32_t> orders[]{allocate<uint32_t>(count), allocate<uint32_t>(count)};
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
  /// Calls a CUB function twice: first to ask how much scratch memory it needs, and then to do the work.
  template <typename Call>
  void with_scratch(Call call) {
    size_t bytes = 0;
    check(call(nullptr, bytes), doing);
    if (bytes > scratch_.size()) scratch_ = allocate<std::byte>(static_cast<uint32_t>(bytes));
    check(call(scratch_.data(), bytes), doing);
  }

  Arena& arena_;
  const Stream& stream_;
  std::span<ScanTotal> totals_;
  uint32_t scan_count_ = 0;
  Array<std::byte> scratch_;
};

uint32_t ScanTotal::get() const {
  check(cudaEventSynchronize(written.get()), doing);
  return *value;
}

WideBvh GpuBvhBuilder::build(std::span<const Bounds> boxes, const bvh::Extent& extent, const SahCosts& costs) {
  DeviceBuffer<Bounds> on_card(memory_, static_cast<uint32_t>(boxes.size()));
  on_card.upload(boxes, 0, stream_, doing);
  wait_for(stream_, doing);

  const Stopwatch stopwatch;
  Arena arena(memory_, boxes.size() * arena_bytes_per_box);
  DeviceExecutor executor(arena, stream_, totals_);
  const auto built = bvh::build_on(executor, {on_card.data(), on_card.size()}, extent, costs);
  wait_for(stream_, doing);
  seconds_on_card_ = stopwatch.seconds();
  return built.download(executor, extent.bounds);
}

}  // namespace twinray::cuda
