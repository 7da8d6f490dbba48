#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "scene/io/common/file_access.h"

namespace twinray::io {

/// Keeps what was decoded from files, for as long as those files stay as they were. Any thread may use it.
///
/// An item is found while anything refers to it. The cache itself refers to the most recently used, up to a limit.
class FileCache {
 public:
  /// The cache of this process, which keeps 512 MB to begin with.
  static FileCache& shared();

  explicit FileCache(uint64_t limit = UINT64_MAX) : limit_(limit) {}

  void set_limit(uint64_t bytes);

  /// Returns null if there is no such item, if one of its files has changed, if a search for its files would find
  /// others, or if `access` permits other files among them than were permitted before. The key must tell the type.
  template <typename Item>
  std::shared_ptr<const Item> find(const std::string& key, FileAccess& access) {
    return std::static_pointer_cast<const Item>(find_any(key, access));
  }

  /// Stores an item that takes about this many bytes, and that was made of these files, as `access` read them.
  void keep(const std::string& key, const std::shared_ptr<const void>& item, uint64_t bytes,
            std::span<const std::filesystem::path> files, const FileAccess& access,
            std::span<const FileAccess::Search> searches = {});

 private:
  /// What tells whether a file has changed, without reading it.
  struct Stamp {
    int64_t size = -1;
    int64_t changed_at = 0;  ///< The inode's ctime in nanoseconds, which no program can set.
    uint64_t inode = 0;
    /// The file changed so recently that a further change may get the same time.
    bool is_recent = false;

    static Stamp of(const std::filesystem::path& path);
    bool operator==(const Stamp&) const = default;
  };

  struct Source {
    std::filesystem::path as_named, absolute;
    bool is_refused;
    Stamp stamp;
    std::string digest;

    /// Also brings the stamp up to date.
    bool is_unchanged(FileAccess& access);
  };

  struct Entry {
    std::weak_ptr<const void> item;
    uint64_t bytes = 0;
    std::vector<Source> sources;
    std::vector<FileAccess::Search> searches;
  };

  struct Retained {
    std::string key;
    std::shared_ptr<const void> item;
    uint64_t bytes;
  };

  std::shared_ptr<const void> find_any(const std::string& key, FileAccess& access);
  void store(const std::string& key, const std::shared_ptr<const void>& item, Entry entry);
  void release(const std::string& key);
  void trim();

  std::mutex mutex_;
  uint64_t limit_;
  uint64_t retained_bytes_ = 0;
  std::map<std::string, Entry> entries_;
  size_t entries_after_sweep_ = 0;
  std::list<Retained> retained_;  ///< The most recently used comes first.
  std::map<std::string, std::list<Retained>::iterator> retained_by_key_;
};

}  // namespace twinray::io
