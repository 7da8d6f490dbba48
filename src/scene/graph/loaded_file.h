#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "scene/graph/node.h"
#include "scene/graph/selection.h"

namespace twinray {

/// A model, or a file that a scene places, as it was read. Saving compares the scene with it, and can so write the
/// file's name and the edits alone.
struct LoadedFile {
  /// The key tells it from the file's others: its name, numbered if that is repeated. Its ids are indices of these
  /// tables.
  template <typename Item>
  struct Entry {
    std::string key;
    Item item;
  };

  /// Stores bytes beside a saved scene under a name with this extension, and returns that file's path from the scene.
  using Store = std::function<std::string(std::string_view bytes, std::string_view extension)>;

  Revision id = next_revision();
  std::filesystem::path path;  ///< Absolute.
  Selection selection;         ///< With the choices that took effect.
  bool is_animated = false;
  bool has_variants = false;
  std::set<std::string> animated_cameras;

  std::vector<Entry<Node>> nodes;  ///< The first is the top.
  std::vector<Entry<Material>> materials;

  /// The overrides for materials and nodes that it does not have, or not under this selection.
  std::vector<UnusedText> unused_material_overrides, unused_node_overrides;

  /// Set if the file holds what scene.json cannot. It stores a copy of the file and of all that it names.
  std::function<std::string(const Store&)> pack;

  std::optional<uint32_t> index_of(const Origins& origins) const {
    for (const Origin& origin : origins.record) {
      if (origin.file == id) return origin.index;
    }
    return std::nullopt;
  }
};

/// One of a placed file's materials, by name, and what takes its place.
struct Replacement {
  std::string name;
  MaterialId material;

  auto operator<=>(const Replacement&) const = default;
};

/// Says that a node's instance is a file.
struct FileReference {
  std::shared_ptr<const LoadedFile> file;
  std::vector<Replacement> replacements;
};

}  // namespace twinray
