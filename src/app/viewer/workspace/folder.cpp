#include "app/viewer/workspace/folder.h"

#include <strings.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/lowercase.h"

namespace twinray::viewer {

namespace fs = std::filesystem;

std::vector<FolderEntry> list_folder(const fs::path& folder, std::span<const std::string> extensions) {
  std::vector<FolderEntry> entries;
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      std::error_code ignored;  // A broken link is neither a folder nor a file.
      const std::string name = entry.path().filename();
      if (name.starts_with('.')) continue;
      if (entry.is_directory(ignored)) {
        entries.push_back({name, true});
      } else if (entry.is_regular_file(ignored) && std::ranges::count(extensions, lowercase_extension(entry)) > 0) {
        entries.push_back({name, false, entry.file_size(ignored)});
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(folder.string() + ": " + error.code().message());
  }
  std::ranges::sort(entries, [](const FolderEntry& a, const FolderEntry& b) {
    return a.is_folder != b.is_folder ? a.is_folder : strcasecmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  return entries;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) throw OutputError(folder.string() + ": the folder cannot be made: " + error.message());
}

fs::path resolve_typed(const fs::path& folder, const std::string& typed) {
  const char* home = std::getenv("HOME");
  const bool is_in_home = home != nullptr && (typed == "~" || typed.starts_with("~/"));
  const fs::path path = (is_in_home ? fs::path(home + typed.substr(1)) : folder / typed).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace twinray::viewer
