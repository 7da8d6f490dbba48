#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "render/flatten/storage/growing_array.h"
#include "render/flatten/storage/plain_record.h"
#include "scene/common/revision.h"

namespace twinray {

/// A range of consecutive elements in an array.
struct Run {
  uint32_t first = 0;
  uint32_t count = 0;

  uint32_t end() const { return first + count; }
  bool operator==(const Run&) const = default;
};

/// An array that tracks its changes, so that an upload copies only what is new. Each page of about 4 KB is stamped with
/// the revision at which it last changed. Writing a record with the bytes that it already has is no change, so a table
/// can be rebuilt and still upload only what differs.
template <typename T>
class VersionedArray {
 public:
  static constexpr uint32_t page_size = 4096 / sizeof(T);

  uint32_t size() const { return records_.size(); }
  const T& operator[](uint32_t index) const { return records_[index]; }
  Span<const T> span() const { return {records_.data(), size()}; }

  /// The revision of the last change to the size or to any record.
  Revision revision() const { return revision_; }

  /// New records are zero.
  void resize(uint32_t count) {
    if (count == size()) return;
    revision_ = next_revision();
    page_revisions_.resize(divide_rounding_up(count, page_size), revision_);
    if (count > size()) page_revisions_[size() / page_size] = revision_;
    records_.resize(count);
  }

  /// Sets the records of a run to make(0), make(1) and so on, in parallel.
  template <typename Make>
  void write(Run run, Make make) {
    static_assert(holds_only_numbers<T>(), "Records go to the device as bytes, where a host pointer means nothing");
    const Revision now = next_revision();
    std::atomic<bool> changed = false;
    const auto write_page = [&](uint32_t page) {
      const uint32_t end = min(run.end(), (page + 1) * page_size);
      for (uint32_t index = max(run.first, page * page_size); index < end; ++index) {
        T record = make(index - run.first);  // NOLINT(misc-const-correctness)
#if __has_builtin(__builtin_clear_padding)
        __builtin_clear_padding(&record);
#endif
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is the bytes that are uploaded.
        if (std::memcmp(&record, &records_[index], sizeof(T)) == 0) continue;
        std::memcpy(static_cast<void*>(&records_[index]), &record, sizeof(T));
        page_revisions_[page] = now;
      }
      if (page_revisions_[page] == now) changed.store(true, std::memory_order_relaxed);
    };
    if (run.count > 0) tbb::parallel_for(run.first / page_size, divide_rounding_up(run.end(), page_size), write_page);
    if (changed) revision_ = now;
  }

  /// Sets the records of a run to these bytes, and any that are left over to zero. It is much faster than write().
  void write_bytes(Run run, std::span<const uint8_t> bytes) {
    static_assert(std::is_arithmetic_v<T>);
    const auto whole = static_cast<uint32_t>(bytes.size() / sizeof(T));
    const Revision now = next_revision();
    const auto write_page = [&](uint32_t page) {
      const uint32_t first = max(run.first, page * page_size);
      const size_t size = sizeof(T) * (min(run.first + whole, (page + 1) * page_size) - first);
      const uint8_t* const source = &bytes[sizeof(T) * (first - run.first)];
      if (std::memcmp(source, &records_[first], size) == 0) return false;
      std::memcpy(&records_[first], source, size);
      page_revisions_[page] = now;
      return true;
    };
    std::atomic<bool> changed = false;
    constexpr uint32_t pages_per_task = 512;
    const tbb::blocked_range<uint32_t> pages(run.first / page_size, divide_rounding_up(run.first + whole, page_size),
                                             pages_per_task);
    if (whole > 0) {
      tbb::parallel_for(pages, [&](const tbb::blocked_range<uint32_t>& some) {
        for (uint32_t page = some.begin(); page < some.end(); ++page) {
          if (write_page(page)) changed.store(true, std::memory_order_relaxed);
        }
      });
    }
    if (changed) revision_ = now;
    write({run.first + whole, run.count - whole}, [&](uint32_t index) {
      const std::span rest = bytes.subspan(min(bytes.size(), sizeof(T) * (whole + index)));
      T last = 0;
      std::ranges::copy(rest, reinterpret_cast<uint8_t*>(&last));
      return last;
    });
  }

  void set(uint32_t index, const T& record) {
    write({index, 1}, [&](uint32_t /*index*/) { return record; });
  }

  void assign(std::span<const T> records) {
    resize(static_cast<uint32_t>(records.size()));
    write({0, size()}, [&](uint32_t index) { return records[index]; });
  }

  /// Returns the runs that must be uploaded to bring a copy made at the revision `seen` up to date.
  std::vector<Run> changes_since(Revision seen) const {
    std::vector<Run> runs;
    if (revision_ <= seen) return runs;
    for (uint32_t page = 0; page < page_revisions_.size(); ++page) {
      if (page_revisions_[page] <= seen) continue;
      const uint32_t first = page * page_size;
      if (runs.empty() || runs.back().end() != first) runs.push_back({first, 0});
      runs.back().count += min(page_size, size() - first);
    }
    return runs;
  }

 private:
  GrowingArray<T> records_;
  std::vector<Revision> page_revisions_;
  Revision revision_ = 0;
};

}  // namespace twinray
