#include "base/read_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/error.h"
#include "base/file_descriptor.h"

namespace twinray {

namespace {

InputError read_error(const std::filesystem::path& path, std::string_view cause) {
  return InputError(fmt::format("{}: {}", path.string(), cause));
}

}  // namespace

void require_regular_file(const std::filesystem::path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw read_error(path, error.message());
  if (is_directory(status)) throw read_error(path, "this is a folder, not a file");
  if (!is_regular_file(status)) throw read_error(path, "this is a pipe or a device, not a file");
}

MappedFile::MappedFile(const std::filesystem::path& path) try {
  require_regular_file(path);
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const auto size = static_cast<size_t>(check_posix(lseek(file.number(), 0, SEEK_END)));
  if (size == 0) return;
  void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  mapping_ = {start, [size](void* mapping) { munmap(mapping, size); }};
  bytes_ = {static_cast<const char*>(start), size};
} catch (const std::system_error& error) {
  throw read_error(path, error.code().message());
}

std::string read_file(const std::filesystem::path& path) {
  require_regular_file(path);
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw read_error(path, std::generic_category().message(errno));
  // The size is the open file's: by now the path may lead to another, as when a render saves its checkpoint.
  std::string bytes(static_cast<size_t>(file.tellg()), '\0');
  if (!file.seekg(0).read(bytes.data(), std::ssize(bytes))) {
    throw read_error(path, "the file could not be read to its end");
  }
  return bytes;
}

}  // namespace twinray
