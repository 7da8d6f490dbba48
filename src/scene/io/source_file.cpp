#include "scene/io/source_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/inflate.h"
#include "base/read_file.h"
#include "scene/io/wording.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

std::string read_unpacked(const fs::path& path) {
  std::string bytes = read_file(path);
  if (!is_gzipped(path)) return bytes;
  return blame(path.string(), [&] { return inflate_stream(bytes); });
}

}  // namespace

std::string Place::describe() const {
  size_t line = 1;
  size_t column = 1;
  char previous = '\0';
  for (const char byte : file->contents().substr(0, offset)) {
    if (byte == '\r' || byte == '\n') {
      if (byte == '\r' || previous != '\r') ++line;
      column = 1;
    } else if (const bool continues_character = (byte & 0xC0) == 0x80; !continues_character) {
      ++column;
    }
    previous = byte;
  }
  return fmt::format("{}:{}:{}", file->path().string(), line, column);
}

void Place::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", describe(), cause)); }

fs::path Place::path_of(std::string name) const {
  if (name.find('\0') != std::string::npos) fail(fmt::format("{} is not a file name", quote(name)));
  if (is_url(name)) fail(fmt::format("{} is a URL, and only files are read", quote(name)));
  std::ranges::replace(name, '\\', '/');
  return file->path().parent_path() / name;
}

std::optional<fs::path> Place::find(const std::string& name) const {
  if (name.empty()) fail("the file name is empty");
  const fs::path whole = path_of(name);
  std::optional<fs::path> path = find_in_any_case(whole);
  const bool is_absolute = name.starts_with('/') || name.starts_with('\\') || name.find(':') == 1;
  if (is_absolute || name.starts_with("..\\")) {  // It describes the folders of another machine.
    if (!path) path = find_in_any_case(path_of(whole.parent_path().filename() / whole.filename()));
    if (!path) path = find_in_any_case(path_of(whole.filename()));
  }
  if (!path) return path;

  std::error_code error;
  const auto status = fs::status(*path, error);
  if (error) fail(fmt::format("cannot read {}: {}", path->string(), error.message()));
  if (!is_regular_file(status)) fail(fmt::format("{} is a folder, a pipe or a device, not a file", quote(name)));
  return path;
}

fs::path Place::resolve(const std::string& name) const {
  if (const auto path = find(name)) return *path;
  fail(fmt::format("cannot read {}: {}", path_of(name).string(), std::generic_category().message(ENOENT)));
}

SourceFile::SourceFile(std::filesystem::path path, std::string contents)
    : path_(std::move(path)), contents_(std::move(contents)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (contents_.starts_with(byte_order_mark)) contents_.erase(0, byte_order_mark.size());
  if (contents_.find_first_not_of(" \t\r\n") == std::string::npos) fail("the file is empty");
}

SourceFile::SourceFile(const std::filesystem::path& path) : SourceFile(path, read_unpacked(path)) {}

void SourceFile::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", path_.string(), cause)); }

void SourceFile::require_text() const {
  if (const size_t offset = contents_.find('\0'); offset != std::string::npos) {
    Place{this, offset}.fail("expected UTF-8 text, but the file is binary or UTF-16");
  }
}

}  // namespace twinray::io
