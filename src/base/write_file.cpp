#include "base/write_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <map>
#include <optional>
#include <random>
#include <set>

#include "base/error.h"
#include "base/file_descriptor.h"
#include "base/hasher.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;
using FileStatus = struct stat;

/// The present state of a path that is about to be written. Throws std::system_error if it is not writable.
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

  /// The result of stat(), or nothing if the file does not exist yet.
  const std::optional<FileStatus>& status() const { return status_; }

  /// The descriptor of standard output or standard error, if that is the same file as the path.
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

/// What the names of a file's temporary files start with. The name itself may be too long for that.
std::string temporary_stem(const fs::path& target) {
  return ".twinray-" + Hasher().add(target.filename().native()).text();
}

/// A hidden temporary file beside `target`. commit() renames it over the target; otherwise the destructor removes it.
class ReplacementFile {
 public:
  explicit ReplacementFile(const fs::path& target)
      : target_(follow_links(target)),
        path_(target_.parent_path() / unused_name()),
        file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE)) {}

  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;

  ~ReplacementFile() {
    if (!committed_) unlink(path_.c_str());
  }

  /// Copies the old file's owner and permissions as far as possible: only root may change the owner, and some file
  /// systems have no permissions.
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
  /// The name is random, since many machines may share the folder.
  std::string unused_name() const {
    std::random_device entropy;
    return fmt::format("{}.{:016x}.tmp", temporary_stem(target_), std::uniform_int_distribution<uint64_t>()(entropy));
  }

  fs::path target_;
  fs::path path_;
  FileDescriptor file_;
  bool committed_ = false;
};

}  // namespace

OutputError write_error(const fs::path& path, std::error_code cause) {
  const bool lacks_folder = cause == std::errc::no_such_file_or_directory;
  return OutputError{fmt::format("{}: cannot be written: {}", path.string(),
                                 lacks_folder ? "its folder does not exist" : cause.message())};
}

void remove_temporary_files(std::span<const fs::path> targets) {
  std::map<fs::path, std::set<fs::path>> stems_by_folder;
  for (const fs::path& target : targets) stems_by_folder["." / target.parent_path()].insert(temporary_stem(target));
  std::error_code ignored;
  for (const auto& [folder, stems] : stems_by_folder) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      if (entry.path().extension() == ".tmp" && stems.contains(entry.path().stem().stem()))
        remove(entry.path(), ignored);
    }
  }
}

fs::path follow_links(fs::path path) {
  while (is_symlink(path)) path = path.parent_path() / read_symlink(path);
  return path;
}

void write_file_with(const fs::path& path, const std::function<void(const FileDescriptor&)>& fill) try {
  const Destination destination(path);
  ReplacementFile replacement(path);
  if (const auto& old = destination.status()) replacement.inherit_access(*old);
  replacement.commit(fill);
} catch (const std::system_error& error) {
  throw write_error(path, error.code());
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
  throw write_error(path, error.code());
}

std::filesystem::path unused_path(const std::string& name, std::string_view ending) {
  std::filesystem::path path = fmt::format("{}{}", name, ending);
  for (int number = 2; exists(symlink_status(path)); ++number) path = fmt::format("{}{}{}", name, number, ending);
  return path;
}

bool is_stream(const fs::path& path) try {
  return !Destination(path).is_replaceable();
} catch (const std::system_error& error) {
  throw write_error(path, error.code());
}

void check_writable(const fs::path& path) try {
  // Creating a file is the only reliable test: permission bits do not apply to root, and say nothing of a read-only
  // mount.
  if (Destination(path).is_replaceable()) const ReplacementFile trial(path);
} catch (const std::system_error& error) {
  throw write_error(path, error.code());
}

}  // namespace twinray
