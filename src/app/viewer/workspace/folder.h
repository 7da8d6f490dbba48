#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace twinray::viewer {

struct FolderEntry {
  std::string name;
  bool is_folder = false;
  uintmax_t size = 0;
};

/// Lists the subfolders and then the files with one of the extensions, each sorted by name regardless of case. Hidden
/// entries are left out. Throws InputError.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::span<const std::string> extensions);

/// Makes a folder, with any that are missing above it. Throws OutputError.
void make_folder(const std::filesystem::path& folder);

/// Resolves a name that the user typed against a folder. The name may be absolute, or begin with `~/`.
std::filesystem::path resolve_typed(const std::filesystem::path& folder, const std::string& typed);

}  // namespace twinray::viewer
