#pragma once

#include <map>

#include "render/flatten/shading/graph_compiler.h"
#include "render/flatten/storage/flat_scene.h"
#include "render/flatten/storage/pool.h"
#include "scene/elements/texture.h"

namespace twinray {

/// Flattens textures. The table of textures is rebuilt each time, by calls to add() and then commit(), but an image's
/// texels stay in place for as long as some texture uses it, and so are uploaded only once.
class TextureStore {
 public:
  explicit TextureStore(FlatArrays& arrays) : arrays_(&arrays), texels_(arrays.texels) {}

  /// Adds a texture, and returns the index that it will have after commit(), or kernel::none for no texture.
  /// `wants_straight_alpha` asks for premultiplied texels to be divided by their alpha.
  uint32_t add(const Boxed<Texture>& texture, TextureUse use, bool wants_straight_alpha = false);

  /// Lets an image's texels outlast the next commit(), if they are stored, even if no texture uses them.
  void keep(const SharedImage& image) { kept_images_.push_back({image}); }

  /// The number of records that have been added since the last commit().
  uint32_t size() const { return static_cast<uint32_t>(added_.size()); }

  /// The number of steps in the programs of the graphs among them.
  size_t step_count() const { return programs_.steps.size(); }

  /// Replaces the table by the textures that were added since the last call. Throws InputError if their images are
  /// over the limit.
  void commit();

 private:
  /// An image in the form in which it is stored.
  struct Source {
    SharedImage image;
    bool is_unpremultiplied = false;  ///< Whether its premultiplied alpha is divided out.

    auto operator<=>(const Source&) const = default;
  };

  uint32_t add_plain(const Texture& texture, TextureUse use, bool wants_straight_alpha);
  void add_record(const kernel::Texture& record, const SharedImage& image, bool wants_straight_alpha);
  void drop_unused_images();
  Run store(const Texels& texels);

  FlatArrays* arrays_;
  Pool<uint32_t> texels_;
  std::map<Source, Run> images_;
  std::vector<kernel::Texture> added_;
  TexturePrograms programs_;
  std::vector<Source> added_images_, kept_images_;
};

}  // namespace twinray
