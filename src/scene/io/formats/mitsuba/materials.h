#pragma once

#include <map>
#include <optional>

#include "scene/io/formats/mitsuba/element.h"
#include "scene/io/formats/mitsuba/sensor.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::mitsuba {

/// Mitsuba gives a shape a BSDF, an emitter and a medium. Each set of them that is used becomes one of our materials.
class Materials {
 public:
  Materials(Importer& importer, Reach reach) : importer_(importer), reach_(reach) {}

  MaterialId material_of(const Element& shape);

  /// For a shape that emits where a texture masks its BSDF out: the material of a second, invisible surface in the same
  /// place, which has all of the emission.
  std::optional<MaterialId> separate_emitter_of(const Element& shape);

  /// All that a <bsdf> and those inside it say.
  const Material& surface_of(const Element& bsdf);

  /// Once all shapes have their materials: the sensor's medium, unless that fills a shape around it.
  std::optional<Medium> medium_around(const std::optional<Element>& at_camera);

 private:
  Material read_bsdf(const Element& bsdf);
  Material read_wrapper(const Element& bsdf, const Element& inner);
  Material read_blend(const Element& bsdf, const Element& first, const Element& second);
  Material read_mixture(const Element& bsdf, std::span<const Element> inner);
  Material with_solid_mask(Material material, const Element& bsdf);
  Textured<Rgb> emission_of(const Element& shape);
  MaterialId part_for(const Element& bsdf);
  MaterialId add_part(const Material& part, const Place& place);
  Material read_two_sided(const Element& bsdf, const Element& front, const Element& back);
  Material two_sided(Material material, const Place& place);
  std::optional<Medium> drawn_medium(const Element& medium) const;

  Importer& importer_;
  Reach reach_;
  std::map<Element, std::optional<Material>> surfaces_;  ///< Empty while one is being read.
  std::map<MaterialId, Material> parts_;                 ///< Of blends.

  std::set<Element> filling_, surrounding_;  ///< The media inside shapes, and outside them.

  /// By BSDF and medium: the emissions that those have been paired with.
  using Insides = std::pair<std::optional<Element>, std::optional<Element>>;
  std::map<Insides, std::multimap<float, std::pair<Textured<Rgb>, MaterialId>>> materials_;
};

}  // namespace twinray::io::mitsuba
