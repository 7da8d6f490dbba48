#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <string>

#include "support/files.h"

namespace twinray::test {

/// One of the public scenes, such as "cornell-box", unpacked for as long as this object lives.
class PublicScene {
 public:
  /// Whether the scene's archive exists. A test should be skipped if it does not.
  static bool is_available(const std::string& name) { return exists(archive_of(name)); }

  explicit PublicScene(const std::string& name, const std::string& file = "scene.xml")
      : path_(folder_.path() / name / file) {
    std::array<std::string, 5> words{"tar", "-xf", archive_of(name), "-C", folder_.path()};
    std::array<char*, words.size() + 1> arguments{};
    for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

    pid_t process = 0;
    int status = 0;
    if (posix_spawnp(&process, "tar", nullptr, nullptr, arguments.data(), environ) != 0 ||
        waitpid(process, &status, 0) != process || status != 0) {
      throw std::runtime_error("tar could not unpack " + archive_of(name).string());
    }
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  static std::filesystem::path archive_of(const std::string& name) {
    return data_folder() / "scenes" / (name + ".tar.xz");
  }

  TemporaryFolder folder_;
  std::filesystem::path path_;
};

}  // namespace twinray::test
