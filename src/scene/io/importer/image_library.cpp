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

}  // namespace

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
  if (extension_of(header) == ".tif" || extension_of(header) == ".gif") warnings_.corrected(correction::image_formats);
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
    }
    const Texels& texels = image->texels();
    if (texels.is_interpreted || (texels.is_premultiplied && image->has_transparency()))
      own.corrected(correction::image_values);
    if (texels.repaired == 0) return;
    own.add(where, fmt::format("{} has {} texel{} with a NaN or a negative value, read as 0, or with an infinite or "
                               "vast one, read as very bright",
                               quote(image->name()), texels.repaired, texels.repaired == 1 ? "" : "s"));
  });
  pending_.clear();
}

}  // namespace twinray::io
