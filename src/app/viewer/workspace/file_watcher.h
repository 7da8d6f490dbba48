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

/// Tells one version of a file from another. A missing file has the default stamp.
struct FileStamp {
  std::filesystem::file_time_type modified;
  uintmax_t size = 0;

  static FileStamp of(const std::filesystem::path& path);
  bool operator==(const FileStamp&) const = default;
};

using FileStamps = std::map<std::filesystem::path, FileStamp>;

/// The same files, as they are now.
FileStamps stamp_again(FileStamps stamps);

/// Tells when files have been written, and sleeps otherwise. It watches their folders, since most editors save by
/// putting a new file in the old one's place.
class FileWatcher {
 public:
  /// `on_change` is called on the watcher's own thread, once a burst of writes has ended. Throws std::system_error.
  explicit FileWatcher(Task on_change);

  /// In place of those watched so far. Throws std::system_error.
  void watch(const FileStamps& files);

 private:
  void run(const std::stop_token& stop);

  /// Returns whether any event was about a watched file.
  bool read_events();

  Task on_change_;
  FileDescriptor events_;
  FileDescriptor stop_signal_;

  std::mutex mutex_;
  std::map<int, std::set<std::string>> names_;  ///< Of the files in each watched folder. Under the mutex.

  std::jthread thread_;
};

}  // namespace twinray::viewer
