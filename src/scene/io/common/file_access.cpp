#include "scene/io/common/file_access.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/hasher.h"
#include "base/lowercase.h"
#include "scene/io/common/paths.h"

namespace twinray::io {
namespace {

namespace fs = std::filesystem;

/// Returns the absolute path with every symbolic link followed, as far as the path exists.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path whole = absolute(path.empty() ? "." : path, error);
  const fs::path result = weakly_canonical(whole, error);
  return error ? whole.lexically_normal() : result;
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

bool is_absent(const fs::path& path) {
  std::error_code ignored;  // Reading the file will report any error.
  return status(path, ignored).type() == fs::file_type::not_found;
}

}  // namespace

FileAccess::FileAccess(const fs::path& scene, const std::optional<fs::path>& root, ExtensionTest has_readable_extension)
    : scene_folder_(scene.lexically_normal().parent_path()),
      has_readable_extension_(std::move(has_readable_extension)) {
  if (std::error_code error; root && !is_directory(*root, error))
    throw InputError(fmt::format("{}: the root is not a folder", root->string()));
  if (root) root_ = resolved(*root);
  if (scene.empty()) return;
  allow(scene);
  own_folders_.insert(resolved(scene.parent_path()));
}

void FileAccess::allow(const fs::path& path) {
  const std::scoped_lock lock(mutex_);
  allowed_.insert(path);
}

void FileAccess::allow_folder_of(const fs::path& path) {
  const std::scoped_lock lock(mutex_);
  own_folders_.insert(resolved(path.parent_path()));
}

FileAccess::Permission FileAccess::permission_of(const fs::path& path) const {
  const fs::path target = resolved(path);
  const std::scoped_lock lock(mutex_);
  if (allowed_.contains(path)) return Permission::allowed;
  if (root_) return lies_within(target, *root_) ? Permission::allowed : Permission::outside_root;
  const auto holds_target = [&](const fs::path& folder) { return lies_within(target, folder); };
  if (std::ranges::any_of(own_folders_, holds_target)) return Permission::allowed;
  if (has_readable_extension_(target)) return Permission::outside_scene_folder;
  const bool lacks_extension = !target.has_extension() && !target.filename().native().starts_with('.');
  return lacks_extension && has_readable_extension_(path) ? Permission::unverified_link : Permission::unknown_type;
}

std::optional<std::string> FileAccess::find_refusal(const fs::path& path) const {
  const Permission permission = permission_of(path);
  if (permission == Permission::outside_root) return fmt::format("it lies outside the root {}", root_.value().string());
  if (permission != Permission::unknown_type) return std::nullopt;
  return "outside the scene's folder, only scenes, meshes, images and their like are read; --root sets a wider folder";
}

void FileAccess::require_permission(const fs::path& path) const {
  if (const auto refusal = find_refusal(path))
    throw InputError(fmt::format("cannot read {}: {}", path.string(), *refusal));
}

std::vector<std::string> FileAccess::names_in(const fs::path& folder, const std::string& prefix) {
  std::error_code unreadable;
  const fs::path whole = absolute(folder.empty() ? "." : folder, unreadable);
  const std::scoped_lock lock(mutex_);
  const auto [listing, is_new] = listings_.try_emplace(whole);
  auto& names = listing->second;
  for (const auto& entry : is_new ? fs::directory_iterator(whole, unreadable) : fs::directory_iterator())
    names.emplace(folded_name(entry.path().filename()) + '/', entry.path().filename());

  std::vector<std::string> found;
  for (auto name = names.lower_bound({prefix, ""}); name != names.end() && name->first.starts_with(prefix); ++name)
    found.push_back(name->second);
  searches_.push_back({whole, prefix, found});
  return found;
}

std::optional<fs::path> FileAccess::find_in_any_case(const fs::path& path) {
  if (!is_absent(path)) return path;
  fs::path found;
  for (const fs::path& part : path) {
    if (!is_absent(found / part)) {
      found /= part;
      continue;
    }
    const std::vector<std::string> names = names_in(found, folded_name(part) + '/');
    if (names.empty()) return std::nullopt;
    found /= names.front();
  }
  return found;
}

std::string FileAccess::read(const fs::path& path) {
  require_permission(path);
  std::string bytes = read_file(path);
  note_as_read(path, bytes);
  return bytes;
}

void FileAccess::note_as_read(const fs::path& path, std::string_view bytes) {
  std::pair entry(identity_of(path), digest_of(path, bytes));
  const std::scoped_lock lock(mutex_);
  digests_.insert(std::move(entry));
}

MappedFile FileAccess::peek(const fs::path& path) const {
  require_permission(path);
  return MappedFile(path);
}

bool FileAccess::was_read(const fs::path& path) const {
  const std::scoped_lock lock(mutex_);
  return digests_.contains(identity_of(path));
}

std::string FileAccess::digest_of(const fs::path& path) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = digests_.find(identity_of(path)); known != digests_.end()) return known->second;
  }
  try {
    return digest_of(path, peek(path).bytes());
  } catch (const InputError&) {
    return digest_of(path, "");
  }
}

/// The hash includes the file's name relative to the scene's folder, so it is the same wherever that folder is. A file
/// that the user named is hashed without its name.
std::string FileAccess::digest_of(const fs::path& path, std::string_view bytes) const {
  fs::path name = path.lexically_normal().lexically_relative(scene_folder_);
  if (name.empty() || *name.begin() == "..") name = path.filename();
  if (const std::scoped_lock lock(mutex_); allowed_.contains(path)) name.clear();
  return Hasher().add(name.native()).add(bytes).text();
}

}  // namespace twinray::io
