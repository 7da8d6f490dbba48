#pragma once

// Who may write a job's checkpoint, and whether the job may continue from it.

#include <filesystem>
#include <optional>

#include "app/api/checkpoint.h"
#include "base/file_descriptor.h"
#include "scene/corrections.h"

namespace twinray::cli {

/// Keeps other jobs from using a checkpoint while it lives. A checkpoint is replaced at each save, so the lock is on a
/// hidden file beside it. The system releases it however the process ends.
class CheckpointLock {
 public:
  /// Throws InputError if another job holds it. On a file system with no locks it does nothing.
  explicit CheckpointLock(const std::filesystem::path& checkpoint);
  CheckpointLock(const CheckpointLock&) = delete;
  CheckpointLock& operator=(const CheckpointLock&) = delete;
  ~CheckpointLock();

 private:
  std::filesystem::path path_;
  std::optional<FileDescriptor> file_;
};

/// The checkpoint to continue from, if there is one. One that is from before a correction to this scene's picture is
/// moved to another name, with a warning. Throws InputError for one of another render, and OutputError.
std::optional<Checkpoint> checkpoint_to_continue(const std::filesystem::path& path, const Fingerprint& fingerprint,
                                                 const Corrections& corrections);

}  // namespace twinray::cli
