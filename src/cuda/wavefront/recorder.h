#pragma once

#include "cuda/runtime/handles.h"
#include "cuda/wavefront/batch.h"
#include "render/device/path_record.h"

namespace twinray::cuda {

/// Follows the paths of a batch by reading its queues between the launches. The kernels know nothing of it, so they are
/// the very ones that render.
class Recorder {
 public:
  explicit Recorder(const Batch& batch);

  /// Once the stage has been launched. It clears the batch's results.
  void read_after(Stage stage, const Batch& batch, const Stream& stream);

  std::vector<kernel::PathRecord> records;  ///< By slot.

 private:
  void read_paths(const Batch& batch, const Stream& stream);
  void read_shadow_rays(const Batch& batch, const Stream& stream);

  /// Calls use(step, radiance) with what the last stage added to each path in flight.
  void take_results(const Batch& batch, const Stream& stream, auto use);

  std::vector<uint32_t> slots_;  ///< Of the paths in flight.
};

}  // namespace twinray::cuda
