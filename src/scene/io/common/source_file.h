#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "scene/io/common/file_access.h"
#include "scene/io/common/paths.h"

namespace twinray::io {

/// Reads a file, and decompresses it if its name ends with ".gz". Throws InputError.
std::string read_decompressed(const std::filesystem::path& path, FileAccess& access);

class SourceFile;

/// A position in a file. Its line and column are worked out only when a message needs them.
struct SourceLocation {
  const SourceFile* file = nullptr;
  size_t offset = 0;

  /// Returns "path:line:column", counting characters from 1.
  std::string describe() const;

  /// Throws InputError with this location and the cause. This is what "fails" means throughout the readers.
  [[noreturn]] void fail(std::string_view cause) const;

  /// Returns what `action` returns. If that throws InputError, the error is thrown again with this location in front.
  template <typename Action>
  auto with_error_context(Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// Returns the path of a file that is named here, taking the name as relative to this file's folder. Fails for a URL.
  std::filesystem::path path_of(std::string name) const;

  /// Looks for a file that is named here: at its path in any letter case or, if the path is from another machine, by
  /// its last components. Returns nothing if there is no such file. Fails for a folder, a pipe or a device.
  std::optional<std::filesystem::path> find(const std::string& name) const;

  /// Looks for a file as find() does, but fails if there is none or if it may not be read.
  std::filesystem::path resolve(const std::string& name) const;
};

/// The contents of a file that is being parsed, without any byte-order mark. Source locations point to it, so it can be
/// neither copied nor moved.
class SourceFile {
 public:
  /// Throws InputError if the contents are empty.
  SourceFile(std::filesystem::path path, std::string contents, FileAccess& access);

  /// Reads the file, and decompresses it if its name ends with ".gz".
  SourceFile(const std::filesystem::path& path, FileAccess& access);

  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string_view contents() const { return contents_; }

  /// Returns the object through which the files that this one names must be read.
  FileAccess& access() const { return access_; }

  /// Marks the text as written by the user's own program, so that it may name any file.
  void trust() { is_trusted_ = true; }

  /// Marks the contents as made from the file by a converter, so that positions in them are left out of messages.
  void mark_as_converted() { is_converted_ = true; }
  bool is_converted() const { return is_converted_; }

  /// Returns the location at which a substring of `contents()` starts.
  SourceLocation location_of(std::string_view piece) const {
    return {this, static_cast<size_t>(piece.data() - contents_.data())};
  }

  /// Throws InputError with the file's path but no line, for an error in the file as a whole.
  [[noreturn]] void fail(std::string_view cause) const;

  /// Returns what `action` returns. If that throws InputError, the error is thrown again with this file's path in
  /// front.
  template <typename Action>
  auto with_error_context(Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// Fails if the file is binary.
  void require_text() const;

 private:
  friend struct SourceLocation;

  struct Position {
    size_t line = 1, column = 1;
    char previous = '\0';

    void advance(std::string_view text);
  };

  Position position_of(size_t offset) const;
  [[noreturn]] void fail_at(const std::string& where, std::string_view cause) const;

  std::filesystem::path path_;
  std::string contents_;
  FileAccess& access_;
  bool is_trusted_ = false;
  bool is_converted_ = false;

  mutable std::mutex mutex_;
  /// The line and column at evenly spaced offsets, as far into the file as any message has needed them.
  mutable std::vector<Position> cached_positions_{1};
};

}  // namespace twinray::io
