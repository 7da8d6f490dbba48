#include "app/library/checkpoint_target.h"

#include "app/session/output/outputs.h"
#include "base/error.h"
#include "base/write_file.h"

namespace twinray::v1 {
namespace {

std::filesystem::path checked_destination(const std::filesystem::path& path) {
  check_checkpoint_name(path);
  check_writable(path);
  return path;
}

}  // namespace

CheckpointTarget::CheckpointTarget(const std::filesystem::path& path) : path_(checked_destination(path)), lock_(path) {}

std::optional<twinray::Checkpoint> CheckpointTarget::read(const Fingerprint& fingerprint,
                                                          const Corrections& corrections) const {
  if (!exists(path_)) return std::nullopt;
  return read_checkpoint_of(path_, fingerprint, corrections);
}

void CheckpointTarget::refuse_loss() const {
  throw twinray::InputError(path_.string() +
                            ": the checkpoint holds samples that saving over it would lose; choose "
                            "another file, or ask to overwrite it");
}

}  // namespace twinray::v1
