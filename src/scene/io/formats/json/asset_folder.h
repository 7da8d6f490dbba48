#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "scene/graph/loaded_file.h"
#include "scene/io/common/assets.h"
#include "scene/io/importer/format_table.h"

namespace twinray::io {

/// The folder NAME.assets, for what does not fit into the scene file NAME.json. It is made when it is first needed.
///
/// A file is named by a hash of its contents and is never replaced or removed. So storing the same bytes again writes
/// nothing, and every scene that was saved here before still finds what it names.
class AssetFolder {
 public:
  /// `formats` tells which files the saved scene will be allowed to read, and so which of them it can refer to.
  AssetFolder(const std::filesystem::path& scene_file, Assets assets, FormatTable formats);

  /// Returns the name by which the scene file can refer to a file where it is, or nothing if the file must be copied.
  /// The path must be absolute.
  std::optional<std::string> reference_to(const std::filesystem::path& path) const;

  bool keeps_references() const { return assets_ == Assets::referenced; }

  /// Returns an absolute path as the scene file would spell it.
  std::string spelling_of(const std::filesystem::path& path) const;

  /// Whether the scene will name the file or a copy of it, rather than hold its contents.
  bool can_name(const LoadedFile& file) const { return file.pack || reference_to(file.path); }

  // Both of these return a reference to the original if that is possible, or else store a copy and return its name.
  std::string name_of(const LoadedFile& file) const;
  std::string name_of(const TextureImage& image) const;

  /// Stores a file, and returns its path relative to the scene file, in UTF-8. The extension includes its dot. Several
  /// threads may call this at once. Throws OutputError.
  std::string store(std::string_view bytes, std::string_view extension) const;

 private:
  void make_folder() const;

  /// Stores a set of files, such as UDIM tiles. Each is named by one common hash and its own ending.
  std::string store_all(const std::map<std::string, std::string_view>& bytes_by_ending) const;

  Assets assets_;
  FormatTable formats_;
  std::filesystem::path scene_folder_;  ///< This path is absolute.
  std::string folder_name_;
  std::filesystem::path folder_;
};

}  // namespace twinray::io
