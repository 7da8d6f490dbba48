#pragma once

#include "scene/io/formats/pbrt/document.h"

namespace twinray::io::pbrt {

/// A file's named textures, and the parameters that may name them. Each is read when it is first needed.
class Textures {
 public:
  explicit Textures(const Document& document) : document_(document) {}

  void define(const Statement& texture, const Affine& to_world);

  Textured<Rgb> color(const Statement& statement, std::string_view name, Rgb fallback);
  Textured<float> number(const Statement& statement, std::string_view name, float fallback);

  /// Returns a texture of the image file that the parameter names, or nothing if that is missing.
  Boxed<Texture> image(const Parameter& parameter);

 private:
  struct Definition {
    Statement statement;
    Affine to_world;
    std::optional<Textured<Rgb>> value;
  };

  Textured<Rgb> parameter(const Statement& statement, std::string_view name, Rgb fallback, bool is_number);
  Textured<Rgb> read(const Statement& texture, const Affine& to_world);
  Textured<Rgb> read_image_map(const Statement& texture, const Affine& to_world);
  void read_mapping(const Statement& statement, const Affine& to_world, Texture& texture) const;

  const Document& document_;
  NamedTable<Definition> colors_{"spectrum texture"};
  NamedTable<Definition> numbers_{"float texture"};
};

}  // namespace twinray::io::pbrt
