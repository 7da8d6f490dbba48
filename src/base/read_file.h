#pragma once

#include <filesystem>
#include <string>

namespace twinray {

/// A file's bytes. Throws InputError, naming the path, for anything but a readable regular file, so that a pipe or a
/// device never blocks the caller.
std::string read_file(const std::filesystem::path& path);

/// Throws as read_file() does for what is missing, a folder, a pipe or a device.
void require_regular_file(const std::filesystem::path& path);

}  // namespace twinray
