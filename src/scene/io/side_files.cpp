#include "scene/io/side_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/hasher.h"
#include "base/read_file.h"
#include "base/write_file.h"
#include "scene/io/unique_names.h"
#include "scene/io/utf8.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

/// One that a scene file can spell: it is UTF-8, and there a backslash would separate folders.
std::string folder_name_for(const fs::path& scene_file) {
  std::string name = to_valid_utf8(scene_file.stem().string());
  std::ranges::replace(name, '\\', '_');
  return name + ".assets";
}

/// A broken link counts, too.
bool is_taken(const fs::path& path) {
  std::error_code ignored;  // Writing reports it.
  return exists(symlink_status(path, ignored));
}

bool holds(const fs::path& path, std::string_view bytes) try {
  return read_file(path) == bytes;
} catch (const InputError&) {
  return false;
}

}  // namespace

SideFiles::SideFiles(const fs::path& scene_file)
    : folder_name_(folder_name_for(scene_file)), folder_(scene_file.parent_path() / folder_name_) {}

std::string SideFiles::store(std::string_view bytes, std::string_view extension) const {
  make_folder();
  const std::string hash = Hasher().add(bytes).text();

  // A file that has the name but other contents may be somebody's edit of ours.
  for (UniqueNames stems;;) {
    const std::string name = stems.claim(hash).append(extension);
    if (!is_taken(folder_ / name)) {
      write_file(folder_ / name, bytes);
    } else if (!holds(folder_ / name, bytes)) {
      continue;
    }
    return folder_name_ + "/" + name;
  }
}

void SideFiles::make_folder() const {
  std::error_code error;
  create_directory(folder_, error);
  if (!error) return;
  throw OutputError(fmt::format("{}: the folder cannot be made: {}", folder_.string(),
                                error == std::errc::file_exists ? "a file has its name" : error.message()));
}

}  // namespace twinray::io
