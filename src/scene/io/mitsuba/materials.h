#pragma once

#include <array>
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
  Scatterer scatterer_of(const Element& bsdf);

 private:
  using Emission = std::array<float, 3>;

  Scatterer read_bsdf(const Element& bsdf);

  Importer& importer_;
  std::map<Element, std::optional<Scatterer>> scatterers_;  ///< Empty while one is being read.
  std::map<std::pair<std::optional<Element>, Emission>, MaterialId> materials_;
};

}  // namespace twinray::io::mitsuba
