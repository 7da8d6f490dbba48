#include "scene/io/formats/json/asset_folder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/hasher.h"
#include "base/read_file.h"
#include "base/write_file.h"
#include "scene/io/common/paths.h"
#include "scene/io/common/unique_names.h"
#include "scene/io/common/utf8.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

/// Returns a folder name that a scene file can spell. It is UTF-8 and has no backslash, which there would separate
/// folders.
std::string folder_name_for(const fs::path& scene_file) {
  std::string name = to_valid_utf8(scene_file.stem().string());
  std::ranges::replace(name, '\\', '_');
  return name + ".assets";
}

/// Whether anything is at the path, even a broken symbolic link.
bool is_taken(const fs::path& path) {
  std::error_code ignored;  // Writing the file will report any error.
  return exists(symlink_status(path, ignored));
}

bool holds(const fs::path& path, std::string_view bytes) try {
  return read_file(path) == bytes;
} catch (const InputError&) {
  return false;
}

}  // namespace

AssetFolder::AssetFolder(const fs::path& scene_file, Assets assets, FormatTable formats)
    : assets_(assets),
      formats_(formats),
      scene_folder_(absolute_path_of(scene_file).parent_path()),
      folder_name_(folder_name_for(scene_file)),
      folder_(scene_file.parent_path() / folder_name_) {}

std::string AssetFolder::spelling_of(const fs::path& path) const {
  // A path that shares only the root with the scene's folder does not move with the scene, so it stays absolute.
  const bool is_elsewhere =
      scene_folder_.has_relative_path() && *path.relative_path().begin() != *scene_folder_.relative_path().begin();
  return is_elsewhere ? path : path.lexically_relative(scene_folder_);
}

std::optional<std::string> AssetFolder::reference_to(const fs::path& path) const {
  if (!keeps_references() || path.empty()) return std::nullopt;
  const std::string name = spelling_of(path);
  const bool can_be_spelt = valid_utf8_prefix(name) == name && name.find('\\') == std::string::npos;
  const bool is_pattern = name.find('<') != std::string::npos;
  const bool can_be_read = formats_.has_readable_extension(path) && (is_pattern || is_taken(path));
  return can_be_spelt && can_be_read ? std::optional(name) : std::nullopt;
}

std::string AssetFolder::name_of(const LoadedFile& file) const {
  if (const auto reference = reference_to(file.path)) return *reference;
  return file.pack([&](std::string_view bytes, std::string_view extension) { return store(bytes, extension); });
}

std::string AssetFolder::name_of(const TextureImage& image) const {
  if (const auto reference = reference_to(image.path())) return *reference;
  if (image.tiles().empty() && image.file_bytes().empty()) {
    const std::string bytes = encode_texels(image.texels());
    return store(bytes, extension_of(bytes));
  }
  if (image.tiles().empty()) return store(image.file_bytes(), extension_of(image.file_bytes()));
  const std::string_view extension = extension_of(image.tiles().begin()->second->file_bytes());
  std::map<std::string, std::string_view> tiles;
  for (const auto& [number, tile] : image.tiles()) tiles[fmt::format(".{}{}", number, extension)] = tile->file_bytes();
  return fmt::format("{}.<UDIM>{}", store_all(tiles), extension);
}

std::string AssetFolder::store(std::string_view bytes, std::string_view extension) const {
  return store_all({{std::string(extension), bytes}}).append(extension);
}

std::string AssetFolder::store_all(const std::map<std::string, std::string_view>& bytes_by_ending) const {
  make_folder();
  Hasher hasher;
  for (const auto& [ending, bytes] : bytes_by_ending) {
    hasher.add(bytes);
    if (bytes_by_ending.size() > 1) hasher.add(ending);
  }

  // A file that has the name but other contents may be somebody's edit of ours.
  for (UniqueNames stems;;) {
    const std::string stem = stems.claim(hasher.text());
    const auto is_in_the_way = [&](const auto& file) {
      return is_taken(folder_ / (stem + file.first)) && !holds(folder_ / (stem + file.first), file.second);
    };
    if (std::ranges::any_of(bytes_by_ending, is_in_the_way)) continue;
    for (const auto& [ending, bytes] : bytes_by_ending) {
      if (!is_taken(folder_ / (stem + ending))) write_file(folder_ / (stem + ending), bytes);
    }
    return folder_name_ + "/" + stem;
  }
}

void AssetFolder::make_folder() const {
  std::error_code error;
  create_directory(folder_, error);
  if (!error) return;
  throw OutputError(fmt::format("{}: the folder cannot be made: {}", folder_.string(),
                                error == std::errc::file_exists ? "a file has its name" : error.message()));
}

}  // namespace twinray::io
