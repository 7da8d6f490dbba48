#pragma once

#include "cuda/runtime/handles.h"
#include "cuda/wavefront/batch.h"
#include "render/device/path_record.h"

namespace twinray::cuda {

/// Records the paths of a batch by reading its queues between the launches. The kernels contain no code for recording,
/// so the recorded paths come from the very kernels that render.
class Recorder {
 public:
  explicit Recorder(const Batch& batch);

  /// Records what a stage wrote. Call it after the stage has been launched. It clears the batch's results, so that each
  /// stage's contribution can be read separately.
  void read_after(Stage stage, const Batch& batch, const Stream& stream);

  std::vector<kernel::PathRecord> records;  ///< The record of each path, indexed by its slot.

 private:
  void read_paths(const Batch& batch, const Stream& stream);
  void read_shadow_rays(const Batch& batch, const Stream& stream);

  /// Calls use(step, radiance) with the radiance that the last stage added to each path in flight, and clears the
  /// results.
  void take_results(const Batch& batch, const Stream& stream, auto use);

  std::vector<uint32_t> slots_;  ///< The slots of the paths in flight.
};

}  // namespace twinray::cuda
