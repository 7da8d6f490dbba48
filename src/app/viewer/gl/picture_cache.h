#pragma once

#include <map>
#include <memory>

#include "app/viewer/gl/objects.h"
#include "base/image/texels.h"

namespace twinray::viewer::gl {

/// Keeps a texture for each of some small pictures of 8 bits a channel, for as long as those live.
class PictureCache {
 public:
  GLuint texture_for(const std::shared_ptr<const Texels>& picture) {
    const auto [entry, is_new] = textures_.try_emplace(picture, GL_RGBA8);
    if (is_new) {
      const Size size(picture->width, picture->height);
      entry->second.resize(size);
      glBindTexture(GL_TEXTURE_2D, entry->second.texture());
      glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, picture->channels == 4 ? GL_RGBA : GL_RGB,
                      GL_UNSIGNED_BYTE, picture->bytes.data());
    }
    return entry->second.texture();
  }

  /// Frees the textures whose pictures are gone. Call it between frames, since a frame may still draw those.
  void collect() {
    std::erase_if(textures_, [](const auto& entry) { return entry.first.expired(); });
  }

 private:
  std::map<std::weak_ptr<const Texels>, RenderTarget, std::owner_less<>> textures_;
};

}  // namespace twinray::viewer::gl
