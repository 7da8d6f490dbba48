#pragma once

#include "scene/io/formats/mitsuba/materials.h"

namespace twinray::io::mitsuba {

class Shapes {
 public:
  Shapes(Materials& materials, Importer& importer) : materials_(materials), importer_(importer) {}

  /// Adds the nodes of the parent's <shape> elements, and returns them.
  std::vector<NodeId> read_children(const Element& parent);

 private:
  /// Absent for a shape that is not drawn by itself, or is ignored with a warning.
  std::optional<NodeId> read(const Element& shape);
  NodeId prototype_of(const Element& group);

  Materials& materials_;
  Importer& importer_;
  std::map<Element, std::optional<NodeId>> groups_;  ///< Empty while one is being read.
};

}  // namespace twinray::io::mitsuba
