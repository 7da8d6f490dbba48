#pragma once

#include "scene/io/formats/pbrt/textures.h"

namespace twinray::io::pbrt {

/// A file's materials. Each is read when it is first needed, so it may be named before it is defined.
class Materials {
 public:
  Materials(const Document& document, Textures& textures) : document_(document), textures_(textures) {}

  /// Records a Material or MakeNamedMaterial statement.
  void define(const Statement& statement);

  /// Returns the material of a Material or NamedMaterial statement, or the default material for null.
  const Material& material_for(const Statement* statement);

  /// Adds a material to the scene. Equal materials share an id.
  MaterialId add(const Material& material, const SourceLocation& location);

 private:
  struct Definition {
    Statement statement;
    std::optional<Material> material;
  };

  const Material& material_of(Definition& definition);
  Material read(const Statement& statement, const std::string& type);
  /// Brings a parameter's value into a range, with a warning if that changes it.
  float limited(const Statement& statement, std::string_view name, float value, float least, float most);

  CoatMedium read_coat_medium(const Statement& statement);
  Plastic read_coated_diffuse(const Statement& statement);
  Material read_mix(const Statement& statement);
  Conductor read_coated_conductor(const Statement& statement);
  Hair read_hair(const Statement& statement);
  Principled read_translucent(const Statement& statement);
  Material read_subsurface(const Statement& statement);
  Conductor read_conductor(const Statement& statement, const std::string& prefix);
  Textured<Rgb> reflectance(const Statement& statement, float fallback);

  template <typename Bsdf>
  Bsdf with_roughness(Bsdf bsdf, const Statement& statement, const std::string& prefix = {});

  const Document& document_;
  Textures& textures_;
  NamedTable<Definition> named_{"material"};
  std::map<std::pair<const SourceFile*, size_t>, Definition> unnamed_;  ///< The key is the statement's location.
  /// The key is the name and a number made from the colours, which narrows the search.
  std::multimap<std::pair<std::string, float>, MaterialId> added_;
};

}  // namespace twinray::io::pbrt
