#include "base/write_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <optional>
#include <random>

#include "base/error.h"
#include "base/file_descriptor.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;
using FileStatus = struct stat;

/// What a path leads to now.
class Destination {
 public:
  explicit Destination(const fs::path& path) {
    FileStatus status{};
    if (stat(path.c_str(), &status) == 0) {
      status_ = status;
      if (S_ISDIR(status.st_mode)) throw std::system_error(std::make_error_code(std::errc::is_a_directory));
      if (!standard_stream()) check_posix(faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS));
    } else if (errno != ENOENT || path.empty()) {
      throw std::system_error(errno, std::generic_category());
    }
  }

  /// Absent if there is nothing there yet.
  const std::optional<FileStatus>& status() const { return status_; }

  /// Standard output or standard error, if it leads to the same place.
  std::optional<int> standard_stream() const {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      FileStatus other{};
      if (status_ && fstat(stream, &other) == 0 && other.st_dev == status_->st_dev && other.st_ino == status_->st_ino) {
        return stream;
      }
    }
    return std::nullopt;
  }

  bool is_replaceable() const { return !status_ || (S_ISREG(status_->st_mode) && !standard_stream()); }

 private:
  std::optional<FileStatus> status_;
};

/// A hidden file beside `target`, which either takes its place or is removed.
class Replacement {
 public:
  explicit Replacement(const fs::path& target)
      : target_(follow_links(target)),
        path_(target_.parent_path() / unused_name()),
        file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE)) {}

  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  ~Replacement() {
    if (!committed_) unlink(path_.c_str());
  }

  /// Does what it can: only root may give a file away, and some file systems have no permissions.
  void inherit_access(const FileStatus& old) const {
    std::ignore = fchown(file_.number(), old.st_uid, old.st_gid);
    std::ignore = fchmod(file_.number(), old.st_mode & ACCESSPERMS);
  }

  void commit(const std::function<void(const FileDescriptor&)>& fill) {
    fill(file_);
    check_posix(fsync(file_.number()));
    file_.close();
    fs::rename(path_, target_);
    committed_ = true;
  }

 private:
  /// Random, since many machines may share the folder.
  static std::string unused_name() {
    std::random_device entropy;
    return fmt::format(".twinray-{:016x}.tmp", std::uniform_int_distribution<uint64_t>()(entropy));
  }

  fs::path target_;
  fs::path path_;
  FileDescriptor file_;
  bool committed_ = false;
};

OutputError failure(const fs::path& path, const std::system_error& error) {
  const bool lacks_folder = error.code() == std::errc::no_such_file_or_directory;
  return OutputError{fmt::format("{}: cannot be written: {}", path.string(),
                                 lacks_folder ? "its folder does not exist" : error.code().message())};
}

}  // namespace

fs::path follow_links(fs::path path) {
  while (is_symlink(path)) path = path.parent_path() / read_symlink(path);
  return path;
}

void write_file_with(const fs::path& path, const std::function<void(const FileDescriptor&)>& fill) try {
  const Destination destination(path);
  Replacement replacement(path);
  if (const auto& old = destination.status()) replacement.inherit_access(*old);
  replacement.commit(fill);
} catch (const std::system_error& error) {
  throw failure(path, error);
}

void write_file(const fs::path& path, std::string_view bytes) try {
  const Destination destination(path);
  if (destination.is_replaceable()) {
    write_file_with(path, [&](const FileDescriptor& file) { file.write(bytes); });
  } else {
    // Opening a standard stream again would lose its position.
    const std::optional<int> stream = destination.standard_stream();
    FileDescriptor file(stream ? dup(*stream) : open(path.c_str(), O_WRONLY | O_CLOEXEC));
    file.write(bytes);
    file.close();
  }
} catch (const std::system_error& error) {
  throw failure(path, error);
}

std::filesystem::path unused_path(const std::string& name, std::string_view ending) {
  std::filesystem::path path = fmt::format("{}{}", name, ending);
  for (int number = 2; exists(symlink_status(path)); ++number) path = fmt::format("{}{}{}", name, number, ending);
  return path;
}

bool is_stream(const fs::path& path) try {
  return !Destination(path).is_replaceable();
} catch (const std::system_error& error) {
  throw failure(path, error);
}

void check_writable(const fs::path& path) try {
  // Only trying tells: permission bits do not bind root, and say nothing of a read-only mount.
  if (Destination(path).is_replaceable()) const Replacement trial(path);
} catch (const std::system_error& error) {
  throw failure(path, error);
}

}  // namespace twinray
