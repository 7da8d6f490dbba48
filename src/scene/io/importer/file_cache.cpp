#include "scene/io/importer/file_cache.h"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.h"

namespace twinray::io {

FileCache& FileCache::shared() {
  // It is never destroyed, as threads may use it while the process exits.
  static auto* const cache = new FileCache(uint64_t{512} << 20);
  return *cache;
}

FileCache::Stamp FileCache::Stamp::of(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  constexpr std::chrono::seconds coarsest_clock(3);  // FAT's is 2 s.
  const auto changed_at =
      std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return {status.st_size, changed_at.count(), status.st_ino,
          std::chrono::system_clock::now().time_since_epoch() - changed_at < coarsest_clock};
}

bool FileCache::Source::is_unchanged(FileAccess& access) try {
  if (access.find_refusal(absolute).has_value() != is_refused) return false;
  const Stamp before = std::exchange(stamp, Stamp::of(absolute));
  if (is_refused || (before == stamp && !before.is_recent)) return true;
  return before.size == stamp.size && access.digest_of(as_named, access.peek(absolute).bytes()) == digest;
} catch (const InputError&) {
  return false;
}

void FileCache::set_limit(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  limit_ = bytes;
  trim();
}

std::shared_ptr<const void> FileCache::find_any(const std::string& key, FileAccess& access) {
  Entry entry;
  if (const std::scoped_lock lock(mutex_); entries_.contains(key)) entry = entries_.at(key);
  std::shared_ptr<const void> item = entry.item.lock();
  const auto finds_the_same = [&](const FileAccess::Search& search) {
    return access.names_in(search.folder, search.prefix) == search.found;
  };
  if (!item || !std::ranges::all_of(entry.sources, [&](Source& source) { return source.is_unchanged(access); }) ||
      !std::ranges::all_of(entry.searches, finds_the_same))
    return nullptr;
  store(key, item, std::move(entry));
  return item;
}

void FileCache::keep(const std::string& key, const std::shared_ptr<const void>& item, uint64_t bytes,
                     std::span<const std::filesystem::path> files, const FileAccess& access,
                     std::span<const FileAccess::Search> searches) {
  Entry entry{item, bytes, {}, {searches.begin(), searches.end()}};
  for (const std::filesystem::path& file : files) {
    Stamp stamp = Stamp::of(file);
    // The file may have changed since it was read, so the first look-up compares its contents.
    stamp.is_recent = stamp.size >= 0;
    entry.sources.push_back(
        {file, absolute(file), access.find_refusal(file).has_value(), stamp, access.digest_of(file)});
  }
  store(key, item, std::move(entry));
}

void FileCache::store(const std::string& key, const std::shared_ptr<const void>& item, Entry entry) {
  const std::scoped_lock lock(mutex_);
  release(key);
  if (entry.bytes <= limit_) {
    retained_by_key_[key] = retained_.insert(retained_.begin(), {key, item, entry.bytes});
    retained_bytes_ += entry.bytes;
  }
  entries_.insert_or_assign(key, std::move(entry));
  trim();
}

void FileCache::release(const std::string& key) {
  if (const auto place = retained_by_key_.extract(key)) {
    retained_bytes_ -= place.mapped()->bytes;
    retained_.erase(place.mapped());
  }
}

void FileCache::trim() {
  constexpr size_t max_items = 4096;
  while (retained_bytes_ > limit_ || retained_.size() > max_items) release(retained_.back().key);

  // Sweeping only when the entries have doubled keeps the time for each file constant.
  if (entries_.size() <= 2 * entries_after_sweep_) return;
  std::erase_if(entries_, [](const auto& entry) { return entry.second.item.expired(); });
  entries_after_sweep_ = entries_.size();
}

}  // namespace twinray::io
