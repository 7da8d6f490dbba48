#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

// Finding the files that a scene names, which it may have named on another system.

namespace twinray::io {

/// The same for every spelling of a file's path.
std::filesystem::path identity_of(const std::filesystem::path& path);

bool is_url(std::string_view name);

bool is_gzipped(const std::filesystem::path& path);

/// What is at the path or, failing that, at one that differs only in the case of its letters or in how their accents
/// are encoded. The first in sorted order is taken.
std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& path);

}  // namespace twinray::io
