#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace twinray {

/// Reads a whole file. Throws InputError, naming the path, for anything but a readable regular file, so that a pipe or
/// a device never blocks the caller.
std::string read_file(const std::filesystem::path& path);

/// A read-only, memory-mapped file. Only the bytes that are accessed, such as a header, are read from disk.
class MappedFile {
 public:
  /// Throws as read_file() does.
  explicit MappedFile(const std::filesystem::path& path);

  std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
};

/// Throws InputError, naming the path, if it is missing, a folder, a pipe or a device.
void require_regular_file(const std::filesystem::path& path);

}  // namespace twinray
