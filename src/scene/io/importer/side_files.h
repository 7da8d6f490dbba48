#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "scene/graph/loaded_file.h"
#include "scene/io/save.h"

namespace twinray::io {

/// The folder NAME.assets, for what does not fit into the scene file NAME.json. It is made when it is first needed.
///
/// A file is named by a hash of its contents and is never replaced or removed. So storing the same bytes again writes
/// nothing, and every scene that was saved here before still finds what it names.
class SideFiles {
 public:
  explicit SideFiles(const std::filesystem::path& scene_file, Assets assets = Assets::packed);

  /// The name by which the scene file can refer to a file where it is, if it is to do so. The path is absolute.
  std::optional<std::string> reference_to(const std::filesystem::path& path) const;

  bool keeps_references() const { return assets_ == Assets::referenced; }

  /// How the scene file would spell an absolute path.
  std::string spelling_of(const std::filesystem::path& path) const;

  /// Whether the scene will name the file or a copy of it, rather than hold its contents.
  bool can_name(const LoadedFile& file) const { return file.pack || reference_to(file.path); }

  // A reference, or else the name of a copy that is stored now.
  std::string name_of(const LoadedFile& file) const;
  std::string name_of(const TextureImage& image) const;

  /// Returns the file's path relative to the scene file, in UTF-8. The extension includes its dot. Threads may call
  /// this at once. Throws OutputError.
  std::string store(std::string_view bytes, std::string_view extension) const;

 private:
  void make_folder() const;

  /// Each file is named by the one hash and its own ending.
  std::string store_all(const std::map<std::string, std::string_view>& bytes_by_ending) const;

  Assets assets_;
  std::filesystem::path scene_folder_;  ///< Absolute.
  std::string folder_name_;
  std::filesystem::path folder_;
};

}  // namespace twinray::io
