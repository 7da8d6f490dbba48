#pragma once

#include "scene/io/warnings.h"
#include "scene/texture.h"

namespace twinray::io {

/// Images that wait to be decoded together.
class ImageQueue {
 public:
  /// `where` names the image in messages. Throws InputError if the bytes are of no known format.
  SharedImage add(std::string name, std::string file_bytes, std::string where);

  /// Decodes all that wait, in parallel.
  void decode(Warnings& warnings);

 private:
  struct Waiting {
    std::shared_ptr<TextureImage> image;
    std::string where;
  };

  std::vector<Waiting> waiting_;
};

}  // namespace twinray::io
