#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "scene/graph/node.h"
#include "scene/graph/selection.h"

namespace twinray {

/// A snapshot of a model, or of a file that a scene references, as it was read. Saving compares the scene with it, so
/// that it can write just the file's name and the edits.
struct LoadedFile {
  /// One of the file's nodes or materials. The key is unique in the file: it is the item's name, with a number if the
  /// name is repeated. The ids inside the item are indices into `nodes` and `materials`.
  template <typename Item>
  struct Entry {
    std::string key;
    Item item;
  };

  /// A function that stores bytes beside a saved scene, in a file with the given extension, and returns that file's
  /// path relative to the scene.
  using Store = std::function<std::string(std::string_view bytes, std::string_view extension)>;

  Revision id = next_revision();
  std::filesystem::path path;  ///< Absolute.
  Selection selection;         ///< The selection, with the choices that took effect.
  bool is_animated = false;
  std::vector<std::string> variants;  ///< The names of the material variants that it offers.
  std::set<std::string> animated_cameras;

  std::vector<Entry<Node>> nodes;  ///< The file's root comes first.
  std::vector<Entry<Material>> materials;

  /// Overrides for materials and nodes that the file does not have, at least under this selection.
  std::vector<UnusedText> unused_material_overrides, unused_node_overrides;

  /// Stores a copy of the file and of every file that it references. It is set only if the file holds something that
  /// scene.json cannot express.
  std::function<std::string(const Store&)> pack;

  /// The cache's copy of the file, if it came from there. The cache finds that for as long as this refers to it.
  std::shared_ptr<const void> cached;

  /// Returns an item's index in this file's tables, or nothing if it did not come from this file.
  std::optional<uint32_t> index_of(const Origins& origins) const {
    for (const Origin& origin : origins.record) {
      if (origin.file == id) return origin.index;
    }
    return std::nullopt;
  }
};

/// The name of a material in a referenced file, and the scene's material that replaces it.
struct Replacement {
  std::string name;
  MaterialId material;

  auto operator<=>(const Replacement&) const = default;
};

/// Records that a node's instance was loaded from a file.
struct FileReference {
  std::shared_ptr<const LoadedFile> file;
  std::vector<Replacement> replacements;
};

}  // namespace twinray
