#pragma once

// Who may write a job's checkpoint, and whether the job may continue from it.

#include <filesystem>
#include <functional>
#include <optional>

#include "app/session/output/checkpoint.h"
#include "base/file_descriptor.h"
#include "scene/query/corrections.h"

namespace twinray {

/// Keeps other jobs from using a checkpoint while it lives. A checkpoint is replaced at each save, so the lock is on a
/// hidden file beside it. The system releases it however the process ends.
class CheckpointLock {
 public:
  /// Throws InputError if another job holds it. On a file system with no locks it does nothing. `takes_over` takes it
  /// from a frozen process of the same job.
  explicit CheckpointLock(const std::filesystem::path& checkpoint, bool takes_over = false);
  CheckpointLock(const CheckpointLock&) = delete;
  CheckpointLock& operator=(const CheckpointLock&) = delete;
  ~CheckpointLock();

  /// Replaces the checkpoint through `write`. Throws OutputError if another process has taken it over.
  void save(const std::function<void()>& write);

 private:
  bool is_held() const;

  std::filesystem::path checkpoint_;
  std::filesystem::file_time_type last_seen_;  ///< When the checkpoint was written, as far as this job knows.
  std::filesystem::path path_;
  std::optional<FileDescriptor> file_;
};

/// The checkpoint to continue from, if there is one. One that is from before a correction to this scene's picture is
/// moved to another name, with a warning. Throws InputError for one of another render, and OutputError.
std::optional<Checkpoint> checkpoint_to_continue(const std::filesystem::path& path, const Fingerprint& fingerprint,
                                                 const Corrections& corrections);

}  // namespace twinray
