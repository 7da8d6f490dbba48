#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Finding the files that a scene names, which it may have named on another system.

namespace twinray::io {

/// The same for every spelling of a file's path.
std::filesystem::path identity_of(const std::filesystem::path& path);

bool is_url(std::string_view name);

bool is_gzipped(const std::filesystem::path& path);

/// The same for names that Windows or macOS would take for one. A name that is not UTF-8 has only its ASCII folded.
std::string folded_name(const std::filesystem::path& name);

/// With the links among its folders followed, but not its own.
std::filesystem::path absolute_path_of(const std::filesystem::path& path);

}  // namespace twinray::io
