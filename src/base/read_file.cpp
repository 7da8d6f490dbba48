#include "base/read_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/error.h"

namespace twinray {

std::string read_file(const std::filesystem::path& path) {
  const auto failure = [&](std::string_view cause) { return InputError(fmt::format("{}: {}", path.string(), cause)); };

  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw failure(error.message());
  if (is_directory(status)) throw failure("this is a folder, not a file");
  if (!is_regular_file(status)) throw failure("this is a pipe or a device, not a file");

  std::ifstream file(path, std::ios::binary);
  if (!file) throw failure(std::generic_category().message(errno));
  std::string bytes(file_size(path), '\0');
  if (!file.read(bytes.data(), std::ssize(bytes))) throw failure("the file could not be read to its end");
  return bytes;
}

std::string lowercase_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  return extension;
}

}  // namespace twinray
