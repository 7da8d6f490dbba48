#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "base/error.h"

namespace twinray {

/// A temporary folder to save a scene in. It is removed with all that it holds.
class ScratchScene {
 public:
  /// A scene that is confined to a `root` must be saved within that. Throws OutputError.
  explicit ScratchScene(const std::optional<std::filesystem::path>& root = {}) {
    std::error_code error;
    std::string name =
        root ? *root / ".twinray-XXXXXX" : std::filesystem::temp_directory_path(error) / "twinray-XXXXXX";
    if (error || mkdtemp(name.data()) == nullptr) {
      throw OutputError(root ? "no temporary folder can be made in " + root->string()
                             : "no temporary folder can be made; TMPDIR says where");
    }
    path_ = name;
  }
  ScratchScene(const ScratchScene&) = delete;
  ScratchScene& operator=(const ScratchScene&) = delete;
  ~ScratchScene() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  std::filesystem::path scene() const { return path_ / "scene.json"; }
  std::filesystem::path assets() const { return path_ / "scene.assets"; }

 private:
  std::filesystem::path path_;
};

}  // namespace twinray
