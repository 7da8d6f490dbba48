#include "scene/io/common/source_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/inflate.h"
#include "base/read_file.h"
#include "scene/io/common/messages.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

}  // namespace

std::string read_decompressed(const fs::path& path, FileAccess& access) {
  std::string bytes = access.read(path);
  if (!is_gzipped(path)) return bytes;
  return with_error_context(path.string(), [&] { return inflate_stream(bytes); });
}

void SourceFile::Position::advance(std::string_view text) {
  for (const char byte : text) {
    if (byte == '\r' || byte == '\n') {
      if (byte == '\r' || previous != '\r') ++line;
      column = 1;
    } else if (const bool continues_character = (byte & 0xC0) == 0x80; !continues_character) {
      ++column;
    }
    previous = byte;
  }
}

SourceFile::Position SourceFile::position_of(size_t offset) const {
  constexpr size_t step = 1024;
  offset = std::min(offset, contents_.size());
  const std::scoped_lock lock(mutex_);
  while (cached_positions_.size() <= offset / step) {
    Position next = cached_positions_.back();
    next.advance(contents().substr((cached_positions_.size() - 1) * step, step));
    cached_positions_.push_back(next);
  }
  Position position = cached_positions_[offset / step];
  position.advance(contents().substr(offset - offset % step, offset % step));
  return position;
}

std::string SourceLocation::describe() const {
  if (file->is_converted()) return file->path().string();
  const SourceFile::Position position = file->position_of(offset);
  return fmt::format("{}:{}:{}", file->path().string(), position.line, position.column);
}

void SourceLocation::fail(std::string_view cause) const { file->fail_at(describe(), cause); }

fs::path SourceLocation::path_of(std::string name) const {
  if (name.find('\0') != std::string::npos) fail(fmt::format("{} is not a file name", quote(name)));
  if (is_url(name)) fail(fmt::format("{} is a URL, and only files are read", quote(name)));
  std::ranges::replace(name, '\\', '/');
  return file->path().parent_path() / name;
}

std::optional<fs::path> SourceLocation::find(const std::string& name) const {
  if (name.empty()) fail("the file name is empty");
  const fs::path whole = path_of(name);
  FileAccess& access = file->access();
  const auto find_within_root = [&](const fs::path& wanted) {
    const std::optional<fs::path> found = access.find_in_any_case(wanted);
    return found && access.is_outside_root(*found) ? std::nullopt : found;
  };
  if (file->is_trusted_) access.allow_folder_of(whole);
  std::optional<fs::path> path = find_within_root(whole);
  const bool is_absolute = name.starts_with('/') || name.starts_with('\\') || name.find(':') == 1;
  if (is_absolute || name.starts_with("..\\")) {  // The path describes another machine's folders.
    if (!path) path = find_within_root(path_of(whole.parent_path().filename() / whole.filename()));
    if (!path) path = find_within_root(path_of(whole.filename()));
  }
  if (!path) return path;

  std::error_code error;
  const auto status = fs::status(*path, error);
  if (error) fail(fmt::format("cannot read {}: {}", path->string(), error.message()));
  if (!is_regular_file(status)) fail(fmt::format("{} is a folder, a pipe or a device, not a file", quote(name)));
  return path;
}

fs::path SourceLocation::resolve(const std::string& name) const {
  const std::optional<fs::path> found = find(name);
  const fs::path path = found.value_or(path_of(name));
  const std::optional<std::string> refusal = file->access().find_refusal(path);
  if (found && !refusal) return path;
  fail(fmt::format("cannot read {}: {}", path.string(), refusal.value_or(std::generic_category().message(ENOENT))));
}

SourceFile::SourceFile(std::filesystem::path path, std::string contents, FileAccess& access)
    : path_(std::move(path)), contents_(std::move(contents)), access_(access) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (contents_.starts_with(byte_order_mark)) contents_.erase(0, byte_order_mark.size());
  if (contents_.find_first_not_of(" \t\r\n") == std::string::npos) fail("the file is empty");
}

SourceFile::SourceFile(const fs::path& path, FileAccess& access)
    : SourceFile(path, read_decompressed(path, access), access) {}

void SourceFile::fail(std::string_view cause) const { fail_at(path_.string(), cause); }

void SourceFile::fail_at(const std::string& where, std::string_view cause) const {
  if (!access_.is_unverified_link(path_)) throw InputError(fmt::format("{}: {}", where, cause));
  throw InputError(fmt::format("{}: it links to a file outside the scene's folder that is not a valid {} file",
                               path_.string(), path_.extension().string()));
}

void SourceFile::require_text() const {
  // Some writers pad a file with zeros.
  if (const size_t offset = contents_.find('\0'); offset < contents_.find_last_not_of('\0')) {
    SourceLocation{this, offset}.fail("expected UTF-8 text, but the file is binary or UTF-16");
  }
}

}  // namespace twinray::io
