#pragma once

#include <functional>
#include <map>

#include "scene/elements/texture.h"
#include "scene/io/common/warnings.h"

namespace twinray::io {

/// Why each of some images could not be decoded, by the name that messages give it.
using DamagedImages = std::map<std::string, std::string>;

/// The images that a scene names. Only their headers are read at first, which is enough to hold them to the limits;
/// decode() then reads them all at once.
class ImageLibrary {
 public:
  /// Images that an earlier attempt found to be damaged are treated like missing ones.
  ImageLibrary(FileAccess& access, Warnings& warnings, DamagedImages damaged)
      : access_(access), warnings_(warnings), damaged_(std::move(damaged)) {}

  /// The image that is named at `place`, or the tiles if the name holds <UDIM> or <UVTILE>. Each file is read once. One
  /// that is missing, damaged, refused or of a format that we do not read gives a warning and null. `note` is called
  /// with each path that is involved.
  SharedImage named(const std::string& name, const Place& place,
                    const std::function<void(const std::filesystem::path&)>& note);

  /// For a file that must be readable. Throws InputError, now or from decode().
  SharedImage required(const std::filesystem::path& path);

  SharedImage embedded(const std::string& name, std::string bytes, const SourceFile& container);

  /// Decodes all that wait, in parallel.
  void decode(Warnings& warnings);

  /// Those that were handed out and then proved to be damaged. The scene must be read again without them.
  const DamagedImages& newly_damaged() const { return newly_damaged_; }

 private:
  struct Waiting {
    std::shared_ptr<TextureImage> image;
    std::string where;
    std::filesystem::path path;  ///< Empty if the bytes are here.
    std::string bytes;
    bool is_required = false;
  };

  SharedImage from_file(const std::filesystem::path& path, const Place& place);
  SharedImage add(const std::string& name, std::string_view header, Waiting waiting);

  FileAccess& access_;
  Warnings& warnings_;
  DamagedImages damaged_, newly_damaged_;
  std::map<std::filesystem::path, SharedImage> images_;  ///< By identity.
  std::vector<Waiting> waiting_;
  uint64_t decoded_bytes_ = 0;
};

}  // namespace twinray::io
