#pragma once

#include <map>
#include <optional>

#include "scene/io/formats/mitsuba/element.h"
#include "scene/io/formats/mitsuba/sensor.h"
#include "scene/io/importer/importer.h"

namespace twinray::io::mitsuba {

/// Converts Mitsuba's BSDFs, area emitters and media, which a shape has separately. Each combination that is used
/// becomes one of our materials.
class Materials {
 public:
  Materials(Importer& importer, IntegratorFeatures features) : importer_(importer), features_(features) {}

  MaterialId material_of(const Element& shape);

  /// If the shape emits where a texture masks its BSDF out, returns the material of a second, invisible surface in the
  /// same place, which has all of the emission.
  std::optional<MaterialId> separate_emitter_of(const Element& shape);

  /// Converts a <bsdf>, with those inside it, to a material that has no emission or medium.
  const Material& material_of_bsdf(const Element& bsdf);

  /// Returns the sensor's medium, unless that fills a shape around the sensor. All shapes must have their materials by
  /// now.
  std::optional<Medium> camera_medium(const std::optional<Element>& at_camera);

 private:
  Material read_bsdf(const Element& bsdf);
  Material read_wrapper(const Element& bsdf, const Element& inner);
  Material read_blend(const Element& bsdf, const Element& first, const Element& second);
  Material read_mixture(const Element& bsdf, std::span<const Element> inner);
  Material with_shadowing_mask(Material material, const Element& bsdf);
  Textured<Rgb> emission_of(const Element& shape);
  MaterialId part_for(const Element& bsdf);
  MaterialId add_part(const Material& part, const SourceLocation& location);
  Material read_two_sided(const Element& bsdf, const Element& front, const Element& back);
  Material two_sided(Material material, const SourceLocation& location);
  std::optional<Medium> rendered_medium(const Element& medium) const;

  Importer& importer_;
  IntegratorFeatures features_;
  std::map<Element, std::optional<Material>> bsdf_materials_;  ///< A value is empty while its BSDF is being read.
  std::map<MaterialId, Material> parts_;                       ///< These are the materials that mixes refer to.

  /// The media that shapes name as "interior", and as "exterior".
  std::set<Element> interior_media_, exterior_media_;

  using BsdfAndInterior = std::pair<std::optional<Element>, std::optional<Element>>;
  /// The materials made so far: for each BSDF and interior medium, one for each emission. The float is the sum of the
  /// emission's channels, which narrows the search.
  std::map<BsdfAndInterior, std::multimap<float, std::pair<Textured<Rgb>, MaterialId>>> materials_;
};

}  // namespace twinray::io::mitsuba
