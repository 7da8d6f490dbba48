#pragma once

#include <map>
#include <optional>

#include "scene/io/importer.h"
#include "scene/io/mitsuba/element.h"

namespace twinray::io::mitsuba {

/// Mitsuba gives a shape a BSDF and an emitter. Each pair of them that is used becomes one of our materials.
class Materials {
 public:
  explicit Materials(Importer& importer) : importer_(importer) {}

  MaterialId material_of(const Element& shape);

  /// All that a <bsdf> and those inside it say.
  const Material& surface_of(const Element& bsdf);

 private:
  Material read_bsdf(const Element& bsdf);
  Material read_wrapper(const Element& bsdf, const Element& inner);
  Material read_blend(const Element& bsdf, const Element& first, const Element& second);
  MaterialId add_part(const Material& part, const Place& place);
  Material two_sided(Material material, const Place& place);

  Importer& importer_;
  std::map<Element, std::optional<Material>> surfaces_;  ///< Empty while one is being read.
  std::map<MaterialId, Material> parts_;                 ///< Of blends.

  /// By BSDF: the emissions that it has been paired with.
  std::map<std::optional<Element>, std::multimap<float, std::pair<Textured<Rgb>, MaterialId>>> materials_;
};

}  // namespace twinray::io::mitsuba
