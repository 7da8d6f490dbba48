#pragma once

#include "render/kernel/integrator/path_state.h"

// The queues that hold paths and shadow rays between the stages of the wavefront. A queue is a structure of arrays
// (SoA), each of 16-byte records with no gaps, so that a warp reads and writes whole cache lines and each stage touches
// only the arrays that it needs.

namespace twinray::cuda {

using kernel::KernelFeatures;

inline constexpr uint32_t record_bytes = 16;

template <typename Record>
struct RecordArray {
  static_assert(sizeof(Record) == record_bytes && alignof(Record) == record_bytes,
                "one instruction must move a record");
  Span<Record> records;
};

/// A queue with an array for each record of a kernel::RecordList. Its functions take the features of the kernels, and
/// use only the arrays that those features need.
template <typename List>
struct Queue;

template <typename... Records>
struct Queue<kernel::RecordList<Records...>> : RecordArray<Records>... {
  using Item = kernel::RecordList<Records...>;

  static constexpr uint32_t array_count(KernelFeatures features) {
    return ((has(features, Records::features) ? 1U : 0U) + ...);
  }

  template <typename Record>
  TWINRAY_HD Span<Record> array() const {
    return RecordArray<Record>::records;
  }

  template <typename Record>
  TWINRAY_HD void load_record(uint32_t index, Item& item) const {
    const Record record = array<Record>()[index];
    static_cast<Record&>(item) = record;
  }

  template <typename Record>
  TWINRAY_HD void store_record(uint32_t index, const Item& item) const {
    const Record record = item;  // NOLINT(cppcoreguidelines-slicing): one record is what is wanted.
    array<Record>()[index] = record;
  }

  TWINRAY_HD void load(uint32_t index, Item& item, KernelFeatures features) const {
    ((has(features, Records::features) ? load_record<Records>(index, item) : void()), ...);
  }

  TWINRAY_HD void store(uint32_t index, const Item& item, KernelFeatures features) const {
    ((has(features, Records::features) ? store_record<Records>(index, item) : void()), ...);
  }

  /// Calls visit(span) with a reference to each array.
  void for_each_array(KernelFeatures features, auto visit) {
    ((has(features, Records::features) ? visit(RecordArray<Records>::records) : void()), ...);
  }
};

using ShadowQueue = Queue<kernel::ShadowRecords>;

/// The queue of paths. Without media, all fields of a path that has just left the camera have their default values,
/// except for its ray, so they are neither stored nor loaded.
struct PathQueue : Queue<kernel::PathRecords> {
  TWINRAY_HD void store_camera_path(uint32_t index, const kernel::Path& path, KernelFeatures features) const {
    if (has(features, KernelFeatures::media)) return store(index, path, features);
    store_record<kernel::PathOrigin>(index, path);
    store_record<kernel::PathDirection>(index, path);
  }

  TWINRAY_HD kernel::Path load_path(uint32_t index, bool is_from_camera, KernelFeatures features) const {
    kernel::Path path;
    if (!is_from_camera || has(features, KernelFeatures::media)) {
      load(index, path, features);
    } else {
      load_record<kernel::PathOrigin>(index, path);
      load_record<kernel::PathDirection>(index, path);
    }
    return path;
  }
};

/// The lengths of the output queues, and how many rays the persistent warps have taken from the input queues. The
/// counters are zeroed before each round.
struct alignas(16) Counters {
  uint32_t continuing_paths;  ///< One 64-bit atomic addition increments this and `shadow_rays`.
  uint32_t shadow_rays;
  uint32_t rays_taken[2];  ///< The second is for camera rays that have a launch of their own.
  uint32_t shadow_rays_taken;
  uint32_t deferred_shadow_rays;
  uint32_t camera_hits;  ///< The paths that Stage::camera has added to the queue.
  /// The number of threads that have failed an index check.
  uint32_t faults;
};

}  // namespace twinray::cuda
