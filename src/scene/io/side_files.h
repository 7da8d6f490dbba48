#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace twinray::io {

/// The folder NAME.assets, for what does not fit into the scene file NAME.json. It is made when it is first needed.
///
/// A file is named by a hash of its contents and is never replaced or removed. So storing the same bytes again writes
/// nothing, and every scene that was saved here before still finds what it names.
class SideFiles {
 public:
  explicit SideFiles(const std::filesystem::path& scene_file);

  /// Returns the file's path relative to the scene file, in UTF-8. The extension includes its dot. Threads may call
  /// this at once. Throws OutputError.
  std::string store(std::string_view bytes, std::string_view extension) const;

 private:
  void make_folder() const;

  std::string folder_name_;
  std::filesystem::path folder_;
};

}  // namespace twinray::io
