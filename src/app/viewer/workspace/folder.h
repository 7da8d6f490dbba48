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

/// The folders, and then the files with one of the extensions, each by name in any letter case. Hidden ones are left
/// out. Throws InputError.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::span<const std::string> extensions);

/// What a name that was typed in a folder stands for. It may be absolute, or begin with `~/`.
std::filesystem::path resolve_typed(const std::filesystem::path& folder, const std::string& typed);

}  // namespace twinray::viewer
