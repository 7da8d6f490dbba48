#include "scene/io/importer/image_library.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/image/image_file.h"
#include "base/lowercase.h"
#include "scene/common/limits.h"
#include "scene/io/common/messages.h"
#include "scene/io/common/parallel.h"
#include "scene/io/importer/udim.h"

namespace twinray::io {
namespace {

/// Returns an image's key in DamagedImages. Embedded images may share a name, but hardly a size too.
std::string damage_key(const std::string& where, size_t file_size) { return fmt::format("{} {}", where, file_size); }

/// An image keeps the name by which it was first read, and a path that the user named is hashed without that name.
std::string cache_key(const std::filesystem::path& path, bool is_required) {
  return fmt::format("{} {}", is_required ? "environment" : "image", absolute_path_of(path).string());
}

void warn_of_texels(const TextureImage& image, const std::string& where, Warnings& warnings) {
  const Texels& texels = image.texels();
  if (texels.is_interpreted || (texels.is_premultiplied && image.has_transparency()))
    warnings.corrected(correction::image_values);
  if (texels.repaired == 0) return;
  warnings.add(where, fmt::format("{} has {} texel{} with a NaN or a negative value, read as 0, or with an infinite or "
                                  "vast one, read as very bright",
                                  quote(image.name()), texels.repaired, texels.repaired == 1 ? "" : "s"));
}

void note_format(std::string_view file_bytes, Warnings& warnings) {
  if (extension_of(file_bytes) == ".tif" || extension_of(file_bytes) == ".gif")
    warnings.corrected(correction::image_formats);
}

}  // namespace

SharedImage ImageLibrary::find_cached(const std::filesystem::path& path, bool is_required) {
  SharedImage image = cache_for(is_required).find<TextureImage>(cache_key(path, is_required), access_);
  if (!image) return nullptr;
  decoded_bytes_ += image->texels().bytes.size();
  note_format(image->file_bytes(), warnings_);
  warn_of_texels(*image, path, warnings_);
  if (is_required) access_.note_as_read(path, image->file_bytes());
  return image;
}

SharedImage ImageLibrary::named(const std::string& name, const SourceLocation& location,
                                const std::function<void(const std::filesystem::path&)>& add_dependency) {
  if (const std::optional<std::filesystem::path> path = location.find(name)) {
    add_dependency(*path);
    return from_file(*path, location);
  }
  TextureImage::Tiles tiles;
  std::filesystem::path pattern = location.path_of(name);
  for (const auto& [number, path] : find_tiles(name, location)) {
    add_dependency(path);
    pattern = path.parent_path() / pattern.filename();
    if (SharedImage tile = from_file(path, location)) tiles.emplace(number, std::move(tile));
  }
  if (!tiles.empty()) {
    warnings_.corrected(correction::image_formats);
    SharedImage& image = images_[absolute_path_of(pattern)];
    if (!image) image = std::make_shared<TextureImage>(std::move(tiles), absolute_path_of(pattern));
    return image;
  }
  add_dependency(pattern);
  const std::string cause =
      access_.is_outside_root(pattern) ? "is left out: " + *access_.find_refusal(pattern) : "is missing";
  warnings_.add(location, fmt::format("the image {} {}", quote(name), cause));
  return nullptr;
}

SharedImage ImageLibrary::from_file(const std::filesystem::path& path, const SourceLocation& location) {
  if (const auto refusal = access_.find_refusal(path)) {
    warnings_.add(location, fmt::format("the image {} is left out: {}", quote(path.filename().string()), *refusal));
    return nullptr;
  }
  const auto [entry, is_new] = images_.try_emplace(identity_of(path));
  if (!is_new) return entry->second;
  entry->second = find_cached(path, false);
  if (entry->second) return entry->second;
  const MappedFile file = location.with_error_context([&] { return access_.peek(path); });
  const std::string extension = lowercase_extension(path);
  if (!is_known_image(file.bytes()) && std::ranges::count(readable_image_extensions(), extension) == 0) {
    const std::string kind = extension.empty() ? quote(path.filename().string()) : extension;
    warnings_.add(location, fmt::format("{} images are not read", kind));
    return nullptr;
  }
  return entry->second = add(path.filename(), file.bytes(), {.where = path, .path = path});
}

SharedImage ImageLibrary::required(const std::filesystem::path& path) {
  if (SharedImage image = find_cached(path, true)) return image;
  return add(path.filename(), access_.peek(path).bytes(), {.where = path, .path = path, .is_required = true});
}

SharedImage ImageLibrary::embedded(const std::string& name, std::string bytes, const SourceFile& container) {
  const std::string where = fmt::format("{}: image {}", container.path().string(), quote(name));
  if (!is_known_image(bytes)) {
    warnings_.add(where, "images of a format that is not read are left out");
    return nullptr;
  }
  const size_t earlier = pending_.size();
  const SharedImage image = add(name, bytes, {.where = where});
  if (pending_.size() > earlier) pending_.back().bytes = std::move(bytes);
  return image;
}

SharedImage ImageLibrary::add(const std::string& name, std::string_view header, PendingImage pending) {
  const std::string key = damage_key(pending.where, header.size());
  try {
    if (const auto known = damaged_.find(key); known != damaged_.end()) throw InputError(known->second);
    decoded_bytes_ += decoded_size(header);
  } catch (const InputError& error) {
    if (pending.is_required || dynamic_cast<const ImageTooLarge*>(&error) != nullptr)
      throw InputError(fmt::format("{}: not a readable image: {}", pending.where, error.what()));
    warnings_.add(pending.where, fmt::format("the image {} is left out, as it is not a readable image: {}", quote(name),
                                             error.what()));
    return nullptr;
  }
  if (decoded_bytes_ > limits::texel_bytes) {
    throw InputError(fmt::format("{}: with this one, the scene's images are over the limit of {} GiB", pending.where,
                                 limits::texel_bytes >> 30));
  }
  note_format(header, warnings_);
  pending.image = std::make_shared<TextureImage>(name, pending.path.empty() ? "" : absolute_path_of(pending.path),
                                                 TextureImage::Undecoded{});
  return pending_.emplace_back(std::move(pending)).image;
}

void ImageLibrary::decode(Warnings& warnings) {
  std::mutex mutex;
  read_in_parallel(pending_.size(), warnings, [&](size_t index, Warnings& own) {
    auto& [image, where, path, bytes, is_required] = pending_[index];
    if (!path.empty()) bytes = access_.read(path);
    const size_t size = bytes.size();
    try {
      image->decode(std::move(bytes));
    } catch (const InputError& error) {
      if (is_required) throw InputError(fmt::format("{}: not a readable image: {}", where, error.what()));
      const std::scoped_lock lock(mutex);
      newly_damaged_[damage_key(where, size)] = error.what();
      return;
    }
    warn_of_texels(*image, where, own);
    if (!path.empty())
      cache_for(is_required)
          .keep(cache_key(path, is_required), image, size + image->texels().bytes.size(), {&path, 1}, access_);
  });
  pending_.clear();
}

}  // namespace twinray::io
