#include "app/cli/job/checkpoint_file.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "app/cli/common/console.h"
#include "app/cli/job/description.h"
#include "base/error.h"
#include "base/write_file.h"

namespace twinray::cli {
namespace {

namespace fs = std::filesystem;

bool is_at(const fs::path& path, const FileDescriptor& file) {
  struct stat named{};
  struct stat held{};
  return stat(path.c_str(), &named) == 0 && fstat(file.number(), &held) == 0 && named.st_ino == held.st_ino;
}

/// What has changed in this scene's picture since the checkpoint was written.
std::vector<std::string_view> changes_since(const Checkpoint& checkpoint, const Corrections& corrections) {
  const std::string listed = fmt::format(" {},", corrections_in(checkpoint.fingerprint));
  std::vector<std::string_view> changes;
  for (const auto& [name, change] : corrections) {
    if (listed.find(fmt::format(" {},", name)) == std::string::npos) changes.push_back(change);
  }
  return changes;
}

/// To NAME.old.exr, or to the first of NAME.old-2.exr and so on that is free.
fs::path move_aside(const fs::path& path) {
  fs::path aside;
  for (int number = 1; aside.empty() || exists(symlink_status(aside)); ++number) {
    aside = fs::path(path).replace_extension(
        fmt::format(".old{}{}", number > 1 ? fmt::format("-{}", number) : "", path.extension().string()));
  }
  std::error_code error;
  rename(path, aside, error);
  if (error)
    throw OutputError(fmt::format("{}: cannot be moved to {}: {}", path.string(), aside.string(), error.message()));
  return aside;
}

}  // namespace

CheckpointLock::CheckpointLock(const fs::path& checkpoint) {
  const fs::path target = follow_links(checkpoint);
  path_ = target.parent_path() / fmt::format(".{}.lock", target.filename().string());

  // A job that ends removes the file, perhaps between our opening it and locking it.
  do {
    file_.reset();
    const int number = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
    if (number < 0) return;
    file_.emplace(number);
    if (flock(number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw InputError(checkpoint.string() + ": another job is using this checkpoint; give each job its own");
  } while (!is_at(path_, *file_));
}

CheckpointLock::~CheckpointLock() {
  if (file_) unlink(path_.c_str());
}

std::optional<Checkpoint> checkpoint_to_continue(const fs::path& path, const Fingerprint& fingerprint,
                                                 const Corrections& corrections) {
  if (!exists(path)) return std::nullopt;
  Checkpoint checkpoint = read_checkpoint(path);
  const std::vector<std::string_view> changes = changes_since(checkpoint, corrections);

  Fingerprint compared = checkpoint.fingerprint;
  if (!changes.empty() && compared.erase("corrections") == 0) {
    // Since format 1, corrections have also changed which files a scene reads, and these settings of some formats.
    for (const char* name : {"scene_hash", "firefly_clamp", "max_bounces"}) compared.erase(name);
  }
  if (const auto mismatch = find_mismatch(compared, fingerprint))
    throw InputError(fmt::format("{}: the checkpoint is of another render: {}", path.string(), *mismatch));

  if (!changes.empty()) {
    print_warning(
        fmt::format("starting afresh, as {} is from before this scene's picture was corrected: {}. It is kept as {}",
                    path.string(), fmt::join(changes, "; "), move_aside(path).string()));
    return std::nullopt;
  }
  note_release_of(checkpoint, path);
  return checkpoint;
}

}  // namespace twinray::cli
