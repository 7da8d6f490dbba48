#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "app/session/job/checkpoint_file.h"

namespace twinray::v1 {

/// A path that a checkpoint is to be written to. Other jobs are locked out while it lives.
class CheckpointTarget {
 public:
  /// Throws InputError for a name that is no .exr or is locked, and OutputError if the file cannot be written.
  explicit CheckpointTarget(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }

  /// Reads the file as read_checkpoint_of() does, if there is one.
  std::optional<twinray::Checkpoint> read(const Fingerprint& fingerprint, const Corrections& corrections) const;

  /// Throws the InputError for a save that would lose some of the file's samples.
  [[noreturn]] void refuse_loss() const;

  /// Replaces the file through `write`.
  void save(const std::function<void()>& write) { lock_.save(write); }

 private:
  std::filesystem::path path_;
  CheckpointLock lock_;
};

}  // namespace twinray::v1
