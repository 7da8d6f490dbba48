#pragma once

#include <map>

#include "render/flatten/storage/flat_scene.h"
#include "render/flatten/storage/pool.h"
#include "scene/elements/texture.h"

namespace twinray {

/// Makes the table of textures afresh, and keeps each image's texels in place for as long as some texture shows it.
class TextureStore {
 public:
  /// What a texture is for, which settles what it leaves automatic.
  enum class Use : uint8_t { color, vector, number, opacity };

  explicit TextureStore(FlatArrays& arrays) : arrays_(&arrays), texels_(arrays.texels) {}

  /// The index that the texture will have after commit(), or kernel::none if there is none.
  uint32_t add(const std::optional<Texture>& texture, Use use, bool wants_straight_alpha = false);

  /// How many have been added.
  uint32_t size() const { return static_cast<uint32_t>(added_.size()); }

  /// Replaces the table by the textures that were added since the last call. Throws InputError if their images are
  /// over the limit.
  void commit();

 private:
  struct Source {
    SharedImage image;
    bool is_straightened = false;

    auto operator<=>(const Source&) const = default;
  };

  void add_record(const kernel::Texture& record, const SharedImage& image, bool wants_straight_alpha);
  void drop_unused_images();
  Run store(const Texels& texels);

  FlatArrays* arrays_;
  Pool<uint32_t> texels_;
  std::map<Source, Run> images_;
  std::vector<kernel::Texture> added_;
  std::vector<Source> added_images_;
};

}  // namespace twinray
