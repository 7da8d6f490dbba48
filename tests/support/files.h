#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

namespace twinray::test {

/// The root of the source tree. TWINRAY_SOURCE overrides it, for test programs that have been moved to another machine.
inline std::filesystem::path source_folder() {
  const char* moved = std::getenv("TWINRAY_SOURCE");
  return moved != nullptr ? moved : TWINRAY_SOURCE_DIR;
}

/// The public scenes and meshes. Tests that need them are skipped where they are absent.
inline std::filesystem::path data_folder() {
  const char* chosen = std::getenv("TWINRAY_DATA");
  return chosen != nullptr ? chosen : source_folder() / "../shared";
}

/// A new, empty folder, which the destructor removes with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "twinray-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
    path_ = pattern;
  }

  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  /// Writes a file, and any folders on the way to it, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace twinray::test
