#pragma once

#include <map>
#include <optional>
#include <string>

#include "scene/elements/medium.h"
#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// A file's named media. Each is read when it is first needed.
class Media {
 public:
  explicit Media(const Document& document) : document_(document) {}

  void define(const Statement& medium, const Affine& to_world) { media_.define(medium, {medium, to_world}); }

  /// Returns nothing for an empty name, and for a medium that is ignored with a warning. Grids are in world space.
  std::optional<Medium> named(const std::string& name, const SourceLocation& location);

 private:
  struct Definition {
    Statement statement;
    Affine to_world;
    bool is_read = false;
    std::optional<Medium> medium;
  };

  const Document& document_;
  NamedTable<Definition> media_{"medium"};
};

}  // namespace twinray::io::pbrt
