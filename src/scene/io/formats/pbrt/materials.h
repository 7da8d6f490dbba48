#pragma once

#include "scene/io/formats/pbrt/textures.h"

namespace twinray::io::pbrt {

/// A file's materials and media. Each is read when it is first needed, so it may be named before it is defined.
class Materials {
 public:
  Materials(const Document& document, Textures& textures) : document_(document), textures_(textures) {}

  /// For Material, MakeNamedMaterial and MakeNamedMedium.
  void define(const Statement& statement);

  /// Of a Material or a NamedMaterial statement, or for null the default.
  const Material& surface_of(const Statement* statement);

  /// Absent for an empty name, and for a medium that is ignored with a warning.
  std::optional<Medium> medium_named(const std::string& name, const Place& place);

  /// Equal materials share an id.
  MaterialId add(const Material& material, const Place& place);

 private:
  struct Definition {
    Statement statement;
    std::optional<Material> material;
  };

  const Material& material_of(Definition& definition);
  Material read(const Statement& statement, const std::string& type);
  float read_coat_thickness(const Statement& statement);
  Material read_mix(const Statement& statement);
  Material read_subsurface(const Statement& statement);
  Conductor read_conductor(const Statement& statement, const std::string& prefix);
  Textured<Rgb> reflectance(const Statement& statement, float fallback);
  float ior(const Statement& statement, std::string_view name, float fallback);

  template <typename Kind>
  Kind roughened(Kind kind, const Statement& statement, const std::string& prefix = {});

  const Document& document_;
  Textures& textures_;
  Named<Definition> named_{"material"};
  Named<Statement> media_{"medium"};
  std::map<std::pair<const SourceFile*, size_t>, Definition> unnamed_;  ///< By their places.
  std::multimap<std::pair<std::string, float>, MaterialId> added_;      ///< By name and a digest, to narrow the search.
};

}  // namespace twinray::io::pbrt
