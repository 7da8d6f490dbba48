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

class SourceFile;

/// A position in a file. Its line and column are worked out only when a message needs them.
struct Place {
  const SourceFile* file = nullptr;
  size_t offset = 0;

  /// As "path:line:column", counting characters from 1.
  std::string describe() const;

  [[noreturn]] void fail(std::string_view cause) const;

  /// Returns what `action` returns, and blames any InputError from it on this place.
  template <typename Action>
  auto blame(Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// The path of a file that is named here, relative to this file's folder. Fails for a URL.
  std::filesystem::path path_of(std::string name) const;

  /// The file that is meant, if there is one: at that path in any letter case or, if the path is another machine's, by
  /// its last parts. Fails for a folder, a pipe or a device.
  std::optional<std::filesystem::path> find(const std::string& name) const;

  /// The same, but fails if there is none, or if it may not be read.
  std::filesystem::path resolve(const std::string& name) const;
};

/// The contents of a file that is being parsed, without any byte-order mark. Places point into it, so it stays put.
class SourceFile {
 public:
  /// Throws InputError if the contents are empty.
  SourceFile(std::filesystem::path path, std::string contents, FileAccess& access);

  /// A name that ends with ".gz" is unpacked.
  SourceFile(const std::filesystem::path& path, FileAccess& access);

  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string_view contents() const { return contents_; }

  /// For the files that this one names.
  FileAccess& access() const { return access_; }

  /// For text that the user's own program wrote, which may name any file.
  void trust() { is_trusted_ = true; }

  /// Where a piece of `contents()` starts.
  Place place_of(std::string_view piece) const { return {this, static_cast<size_t>(piece.data() - contents_.data())}; }

  /// For a fault of the file as a whole.
  [[noreturn]] void fail(std::string_view cause) const;

  /// As Place::blame().
  template <typename Action>
  auto blame(Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// Fails if the file is binary.
  void require_text() const;

 private:
  friend struct Place;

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

  mutable std::mutex mutex_;
  mutable std::vector<Position> milestones_{1};  ///< At even steps, as far as any message has needed them.
};

}  // namespace twinray::io
