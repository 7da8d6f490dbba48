#include "app/session/output/paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "base/error.h"
#include "base/lowercase.h"
#include "base/write_file.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

/// Whether two paths name the same file, by any spelling or link, even if it does not exist yet.
bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (equivalent(a, b, ignored)) return true;
  return a.filename() == b.filename() && equivalent("." / a.parent_path(), "." / b.parent_path(), ignored);
}

}  // namespace

void check_is_not_an_input(const fs::path& output, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (!is_same_file(output, input)) continue;
    throw InputError(fmt::format("{}: this output would overwrite the input {}", output.string(), input.string()));
  }
}

void check_destinations(std::span<const fs::path> paths) {
  for (size_t i = 0; i < paths.size(); ++i) {
    for (size_t earlier = 0; earlier < i; ++earlier) {
      if (is_same_file(paths[earlier], paths[i])) throw InputError(paths[i].string() + ": two outputs go to this file");
    }
    check_writable(paths[i]);
  }
}

void check_checkpoint_name(const fs::path& checkpoint) {
  if (lowercase_extension(checkpoint) != ".exr")
    throw InputError(checkpoint.string() + ": the name of a checkpoint must end with .exr");
}

bool has_placeholder(const fs::path& pattern, std::string_view placeholder) {
  return pattern.native().find(placeholder) != std::string::npos;
}

fs::path filled_in(const fs::path& pattern, std::string_view placeholder, std::string_view name) {
  std::string path = pattern;
  for (size_t place = 0; (place = path.find(placeholder, place)) != std::string::npos; place += name.size())
    path.replace(place, placeholder.size(), name);
  return path;
}

void make_folder(const fs::path& file) {
  const fs::path folder = file.parent_path();
  if (folder.empty()) return;
  if (std::error_code error; !create_directories(folder, error) && error)
    throw OutputError(fmt::format("{}: {}", folder.string(), error.message()));
}

std::string list_of(std::span<const fs::path> paths) {
  return fmt::to_string(fmt::join(std::vector<std::string>(paths.begin(), paths.end()), ", "));
}

}  // namespace twinray
