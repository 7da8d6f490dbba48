#include "base/read_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/error.h"

namespace twinray {

namespace {

InputError failure(const std::filesystem::path& path, std::string_view cause) {
  return InputError(fmt::format("{}: {}", path.string(), cause));
}

}  // namespace

void require_regular_file(const std::filesystem::path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw failure(path, error.message());
  if (is_directory(status)) throw failure(path, "this is a folder, not a file");
  if (!is_regular_file(status)) throw failure(path, "this is a pipe or a device, not a file");
}

std::string read_file(const std::filesystem::path& path) {
  require_regular_file(path);
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw failure(path, std::generic_category().message(errno));
  // The size is the open file's: by now the path may lead to another, as when a render saves its checkpoint.
  std::string bytes(static_cast<size_t>(file.tellg()), '\0');
  if (!file.seekg(0).read(bytes.data(), std::ssize(bytes))) {
    throw failure(path, "the file could not be read to its end");
  }
  return bytes;
}

}  // namespace twinray
