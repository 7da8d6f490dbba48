#pragma once

#include <functional>
#include <map>

#include "scene/elements/texture.h"
#include "scene/io/common/warnings.h"
#include "scene/io/importer/file_cache.h"

namespace twinray::io {

/// The reason why each damaged image could not be decoded, keyed by the name that messages give it.
using DamagedImages = std::map<std::string, std::string>;

/// The images that a scene names. Only their headers are read at first, which is enough to enforce the limits; decode()
/// then reads them all at once.
class ImageLibrary {
 public:
  /// Images that an earlier attempt found to be damaged are treated like missing ones.
  ImageLibrary(FileAccess& access, FileCache& cache, Warnings& warnings, DamagedImages damaged)
      : access_(access), cache_(cache), warnings_(warnings), damaged_(std::move(damaged)) {}

  /// Returns the image that is named at `location`, or the set of tiles if the name holds <UDIM> or <UVTILE>. Each file
  /// is read once. One that is missing, damaged, refused or of an unsupported format gives a warning and null.
  /// `add_dependency` is called with each path that is involved.
  SharedImage named(const std::string& name, const SourceLocation& location,
                    const std::function<void(const std::filesystem::path&)>& add_dependency);

  /// Returns an image that the scene cannot do without. If it is unreadable, this call or decode() throws InputError.
  /// Many scenes may be lit by the same one, so it is kept in the process's cache.
  SharedImage required(const std::filesystem::path& path);

  /// Returns an image whose bytes are part of another file, such as a GLB. It is null, with a warning, if it is
  /// unreadable.
  SharedImage embedded(const std::string& name, std::string bytes, const SourceFile& container);

  /// Decodes all the pending images, in parallel.
  void decode(Warnings& warnings);

  /// Returns the images that were handed out and then proved to be damaged. The scene must be read again without them.
  const DamagedImages& newly_damaged() const { return newly_damaged_; }

  /// The size of the texels of all the images that were handed out.
  uint64_t decoded_bytes() const { return decoded_bytes_; }

 private:
  struct PendingImage {
    std::shared_ptr<TextureImage> image;
    std::string where;
    std::filesystem::path path;  ///< It is empty for an embedded image, whose file is in `bytes`.
    std::string bytes;
    bool is_required = false;
  };

  SharedImage from_file(const std::filesystem::path& path, const SourceLocation& location);
  SharedImage add(const std::string& name, std::string_view header, PendingImage pending);

  SharedImage find_cached(const std::filesystem::path& path, bool is_required);
  FileCache& cache_for(bool is_required) const { return is_required ? FileCache::shared() : cache_; }

  FileAccess& access_;
  FileCache& cache_;
  Warnings& warnings_;
  DamagedImages damaged_, newly_damaged_;
  std::map<std::filesystem::path, SharedImage> images_;  ///< The key is the file's identity_of().
  std::vector<PendingImage> pending_;
  uint64_t decoded_bytes_ = 0;
};

}  // namespace twinray::io
