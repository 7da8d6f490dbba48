#include "scene/io/importer/udim.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lowercase.h"
#include "scene/io/common/file_access.h"
#include "scene/io/common/paths.h"

namespace twinray::io {
namespace {

/// Whether any of the folders in which SourceLocation::find() would look for the name has a file that starts as it
/// does.
bool may_have_tiles(const std::string& start_of_name, const SourceLocation& location) {
  FileAccess& access = location.file->access();
  const std::filesystem::path start = location.path_of(start_of_name);
  const std::filesystem::path beside = location.file->path().parent_path();
  const std::string prefix = folded_name(start.filename());
  const auto has_any = [&](const std::filesystem::path& folder) {
    return !access.names_in(access.find_in_any_case(folder).value_or(folder), prefix).empty();
  };
  return has_any(start.parent_path()) || has_any(beside / start.parent_path().filename()) || has_any(beside);
}

}  // namespace

std::map<uint32_t, std::filesystem::path> find_tiles(const std::string& name, const SourceLocation& location) {
  std::map<uint32_t, std::filesystem::path> tiles;
  for (const std::string_view token : {"<udim>", "<uvtile>"}) {
    const size_t start = lowercase(name).rfind(token);
    if (start == std::string::npos || !may_have_tiles(name.substr(0, start), location)) continue;
    for (uint32_t index = 0; index < 1000; ++index) {
      const std::string label =
          token == "<udim>" ? std::to_string(1001 + index) : fmt::format("u{}_v{}", index % 10 + 1, index / 10 + 1);
      if (const auto path = location.find(std::string(name).replace(start, token.size(), label)))
        tiles[1001 + index] = *path;
    }
  }
  return tiles;
}

}  // namespace twinray::io
