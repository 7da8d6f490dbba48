#pragma once

// Locking and saving a job's checkpoint, and deciding whether the job may continue from it.

#include <filesystem>
#include <functional>
#include <optional>

#include "app/session/output/checkpoint.h"
#include "app/session/renderer/renderer.h"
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

/// What a checkpoint records about its render besides the samples.
struct CheckpointSource {
  const Scene& scene;  ///< The scene of the renderer's last update().
  const Fingerprint& fingerprint;
  ImageMetadata metadata;  ///< These attributes take the place of the usual ones of the same names.
  std::set<Aov> mattes;    ///< The Cryptomattes to save with the data AOVs.
};

std::set<Aov> mattes_in(const Checkpoint& checkpoint);

/// Writes the renderer's samples as a checkpoint. Throws OutputError and DeviceError.
void save_checkpoint(const std::filesystem::path& path, Renderer& renderer, CheckpointSource source, bool with_aovs);

/// Throws InputError, naming the path, if the checkpoint is of another render. If it is of this render but from before
/// some of the scene's corrections, this says what they changed, and the checkpoint's samples must not be used.
std::optional<std::string> find_missed_corrections(const Checkpoint& checkpoint, const std::filesystem::path& path,
                                                   const Fingerprint& fingerprint, const Corrections& corrections);

/// Reads a checkpoint. Throws InputError unless it is of the render that has this fingerprint, with none of that
/// render's corrections missing.
Checkpoint read_checkpoint_of(const std::filesystem::path& path, const Fingerprint& fingerprint,
                              const Corrections& corrections);

/// Whether there is a checkpoint at the path with samples that its replacement lacks. Throws InputError for one of
/// another render.
bool would_lose_samples(const std::filesystem::path& path, const CheckpointView& replacement);

/// Reads the checkpoint that a program is to continue from, if there is one. One that is from before a correction to
/// this scene is moved to another name, with a warning. Throws InputError for one of another render, and OutputError.
std::optional<Checkpoint> checkpoint_to_continue(const std::filesystem::path& path, const Fingerprint& fingerprint,
                                                 const Corrections& corrections);

}  // namespace twinray
