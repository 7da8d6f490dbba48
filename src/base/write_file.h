#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/file_descriptor.h"

namespace twinray {

/// Replaces a file's contents in one step: a reader sees the old file or the new one, even after a crash. On failure
/// it throws OutputError, naming the path, and leaves the folder as it was.
///
/// Symbolic links are followed and stay links. A replaced file keeps its permissions, and a read-only one is refused.
/// A pipe, a device, or whatever standard output or standard error leads to cannot be replaced, and is written to.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Replaces a file atomically like write_file(), for contents that are too large to hold in memory twice. `fill` writes
/// them, and may seek. The path must not be a stream (see is_stream()).
void write_file_with(const std::filesystem::path& path, const std::function<void(const FileDescriptor&)>& fill);

/// Deletes the temporary files that processes have left which were killed while they wrote these files. A process that
/// is writing one of them now would fail.
void remove_temporary_files(std::span<const std::filesystem::path> targets);

/// Returns the error that says why a file cannot be written.
OutputError write_error(const std::filesystem::path& path, std::error_code cause);

/// Throws the OutputError that write_file() would, as far as that can be told beforehand. Changes nothing.
void check_writable(const std::filesystem::path& path);

/// Returns the file that write_file() would replace. Unlike canonical(), it follows a link to a file that does not
/// exist yet. Call check_writable() first, to rule out a loop of links.
std::filesystem::path follow_links(std::filesystem::path path);

/// Returns the first of NAME, NAME2, NAME3 and so on, each followed by `ending`, that does not exist.
std::filesystem::path unused_path(const std::string& name, std::string_view ending = "");

/// Whether the path is a pipe, a device or a standard stream, which write_file() writes to and does not replace.
bool is_stream(const std::filesystem::path& path);

}  // namespace twinray
