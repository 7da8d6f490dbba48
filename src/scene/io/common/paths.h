#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// These helpers find and compare the files that a scene names. The scene may have been written on another system.

namespace twinray::io {

/// Returns a path that is the same for every spelling of a file's path, for use as a key.
std::filesystem::path identity_of(const std::filesystem::path& path);

bool is_url(std::string_view name);

bool is_gzipped(const std::filesystem::path& path);

/// Returns the extension in lower case, ignoring any ".gz" after it.
std::string format_extension(const std::filesystem::path& path);

/// Returns a case-folded, Unicode-normalised name, which is equal for names that Windows or macOS would treat as the
/// same. A name that is not UTF-8 has only its ASCII letters folded.
std::string folded_name(const std::filesystem::path& name);

/// Returns the absolute path. Symbolic links among its folders are followed, but the last component is kept as it is.
std::filesystem::path absolute_path_of(const std::filesystem::path& path);

}  // namespace twinray::io
