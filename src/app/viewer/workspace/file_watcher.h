#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "app/viewer/live/inbox.h"
#include "base/file_descriptor.h"

namespace twinray::viewer {

/// A file's modification time and size, which tell its versions apart. A missing file has the default stamp.
struct FileStamp {
  std::filesystem::file_time_type modified;
  uintmax_t size = 0;

  static FileStamp of(const std::filesystem::path& path);
  bool operator==(const FileStamp&) const = default;
};

using FileStamps = std::map<std::filesystem::path, FileStamp>;

/// Returns the current stamps of the same files.
FileStamps current_stamps(FileStamps stamps);

/// Reports writes to files, through inotify. It watches their folders, since most editors save by putting a new file in
/// the old one's place.
class FileWatcher {
 public:
  /// `on_change` is called on the watcher's own thread, once a burst of writes has ended. Throws std::system_error.
  explicit FileWatcher(Task on_change);

  /// Replaces the set of watched files. Throws std::system_error.
  void watch(const FileStamps& files);

 private:
  void run(const std::stop_token& stop);

  /// Returns whether any event was about a watched file.
  bool read_events();

  Task on_change_;
  FileDescriptor events_;
  FileDescriptor stop_signal_;

  std::mutex mutex_;
  /// The file names in each watched folder, by watch descriptor. Guarded by `mutex_`.
  std::map<int, std::set<std::string>> names_;

  std::jthread thread_;
};

}  // namespace twinray::viewer
