#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "base/read_file.h"

namespace twinray::io {

/// Every file that loading a scene reads goes through this. It decides which may be read, finds them in any letter
/// case, and keeps a hash of the very bytes that were read. Any thread may use it.
///
/// Scenes come from strangers, and what they name can end up in a picture, a message or a converted scene. So outside
/// the scene's own folder only files of a kind that some reader takes are read; and given a root, none outside that.
class FileAccess {
 public:
  /// `scene` need not exist. If it is empty, no folder is the scene's own until allow_with_neighbours() is called.
  FileAccess(const std::filesystem::path& scene, const std::optional<std::filesystem::path>& root);

  /// For a file that the user has named.
  void allow(const std::filesystem::path& path);

  /// For a file that a program's own edit names: its folder counts as the scene's, unless a root rules it out.
  void allow_with_neighbours(const std::filesystem::path& path);

  /// Completes "cannot read PATH:", if it may not be read. It does not depend on whether the file exists.
  std::optional<std::string> find_refusal(const std::filesystem::path& path) const;

  /// A link of a known kind to a file outside that has no extension, as in Hugging Face's cache. It may be read, but
  /// must prove to be of that kind, and no message may show what it holds.
  bool is_unproven(const std::filesystem::path& path) const { return standing_of(path) == Standing::unproven; }

  /// It lies outside the scene's folder, and may be read only because of its extension.
  bool is_foreign(const std::filesystem::path& path) const { return standing_of(path) == Standing::foreign; }

  bool is_outside_root(const std::filesystem::path& path) const { return standing_of(path) == Standing::outside_root; }

  /// What is at the path or, failing that, at one that differs only in the case of its letters or in how their accents
  /// are encoded. The first in sorted order is taken.
  std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& path);

  /// A folder's entries, by their names as folded_name() gives them. Each folder is listed once.
  const std::map<std::string, std::filesystem::path>& entries_of(const std::filesystem::path& folder);

  /// Throws InputError if it is refused or cannot be read.
  std::string read(const std::filesystem::path& path);

  /// As read(), but the file does not count as read.
  MappedFile peek(const std::filesystem::path& path) const;

  bool was_read(const std::filesystem::path& path) const;

  /// A hash of the file's contents as they were read, and of its name within the scene's folder. A file that is missing
  /// or refused counts as empty.
  std::string digest_of(const std::filesystem::path& path) const;

 private:
  enum class Standing : uint8_t { allowed, foreign, unproven, unknown_kind, outside_root };

  Standing standing_of(const std::filesystem::path& path) const;
  void require_permission(const std::filesystem::path& path) const;
  std::string digest_of(const std::filesystem::path& path, std::string_view bytes) const;

  std::filesystem::path scene_folder_;  ///< As it was spelt.
  std::optional<std::filesystem::path> root_;

  mutable std::mutex mutex_;
  std::set<std::filesystem::path> own_folders_;
  std::set<std::filesystem::path> allowed_;
  std::map<std::filesystem::path, std::map<std::string, std::filesystem::path>> listings_;
  std::map<std::filesystem::path, std::string> digests_;  ///< By identity.
};

}  // namespace twinray::io
