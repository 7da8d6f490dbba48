#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/read_file.h"

namespace twinray::io {

/// Every file that loading a scene reads goes through this class. It decides which files may be read, finds them in any
/// letter case, and keeps a hash of the exact bytes that were read. Any thread may use it.
///
/// Scenes are untrusted input, and the contents of a file that they name can end up in an image, a message or a
/// converted scene. So outside the scene's own folder, only files of a type that some reader takes are read. If a root
/// folder is given, no file outside it is read.
class FileAccess {
 public:
  /// Tells from a path's extension whether the file is of a type that some reader takes.
  using ExtensionTest = std::function<bool(const std::filesystem::path&)>;

  /// `scene` need not exist. If it is empty, no folder is the scene's own until allow_folder_of() is called.
  FileAccess(const std::filesystem::path& scene, const std::optional<std::filesystem::path>& root,
             ExtensionTest has_readable_extension);

  /// Permits reading a file that the user has named, wherever it is.
  void allow(const std::filesystem::path& path);

  /// Treats the file's folder as one of the scene's own, unless a root rules that out. It is called for the files that
  /// a program names in an edit.
  void allow_folder_of(const std::filesystem::path& path);

  /// If the file may not be read, returns the reason, worded to follow "cannot read PATH:". The answer does not depend
  /// on whether the file exists.
  std::optional<std::string> find_refusal(const std::filesystem::path& path) const;

  /// Whether the path is a symbolic link with a readable extension, whose target is outside the scene's folder and has
  /// no extension, as in Hugging Face's cache. Such a file may be read, but must prove to be of the type that the
  /// link's name says, and no message may show what it holds.
  bool is_unverified_link(const std::filesystem::path& path) const {
    return permission_of(path) == Permission::unverified_link;
  }

  /// Whether the file lies outside the scene's folder, and may be read only because of its extension.
  bool is_outside_scene_folder(const std::filesystem::path& path) const {
    return permission_of(path) == Permission::outside_scene_folder;
  }

  bool is_outside_root(const std::filesystem::path& path) const {
    return permission_of(path) == Permission::outside_root;
  }

  /// Returns the path if it exists or, failing that, an existing one that differs only in the case of its letters or in
  /// how their accents are encoded. If several match, the first in sorted order is taken.
  std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& path);

  /// Returns the names in a folder whose folded_name() starts with `prefix`, in sorted order. A prefix that ends
  /// with a slash must be the whole name. Each folder is listed only once.
  std::vector<std::string> names_in(const std::filesystem::path& folder, const std::string& prefix);

  /// A call of names_in(). What was loaded would be different if it now found other names.
  struct Search {
    std::filesystem::path folder;  ///< Absolute.
    std::string prefix;
    std::vector<std::string> found;
  };

  /// Returns all searches so far, in order. No other thread may be searching.
  std::span<const Search> searches() const { return searches_; }

  /// Reads a whole file and records its hash. Throws InputError if the file is refused or cannot be read.
  std::string read(const std::filesystem::path& path);

  /// Records the hash of a file whose bytes are at hand from an earlier reading.
  void note_as_read(const std::filesystem::path& path, std::string_view bytes);

  /// Maps a file into memory without recording it as read. It throws as read() does.
  MappedFile peek(const std::filesystem::path& path) const;

  bool was_read(const std::filesystem::path& path) const;

  /// Returns a hash of the file's contents as they were read, and of its name within the scene's folder. A file that is
  /// missing or refused counts as empty.
  std::string digest_of(const std::filesystem::path& path) const;

  /// Returns the hash that the file would have with these contents.
  std::string digest_of(const std::filesystem::path& path, std::string_view bytes) const;

 private:
  enum class Permission : uint8_t { allowed, outside_scene_folder, unverified_link, unknown_type, outside_root };

  Permission permission_of(const std::filesystem::path& path) const;
  void require_permission(const std::filesystem::path& path) const;

  std::filesystem::path scene_folder_;  ///< It is spelt as the caller gave it, with no links resolved.
  std::optional<std::filesystem::path> root_;
  ExtensionTest has_readable_extension_;

  mutable std::mutex mutex_;
  std::set<std::filesystem::path> own_folders_;
  std::set<std::filesystem::path> allowed_;
  /// For each folder, the pairs of a folded name with a slash, and the name.
  std::map<std::filesystem::path, std::set<std::pair<std::string, std::string>>> listings_;
  std::vector<Search> searches_;
  std::map<std::filesystem::path, std::string> digests_;  ///< The key is the file's identity_of().
};

}  // namespace twinray::io
