#pragma once

#include "scene/io/formats/mitsuba/materials.h"

namespace twinray::io::mitsuba {

/// Converts <shape> elements to nodes. A shape group becomes one prototype, which its instances share.
class Shapes {
 public:
  Shapes(Materials& materials, Importer& importer) : materials_(materials), importer_(importer) {}

  /// Adds the nodes of the parent's <shape> elements, and returns them.
  std::vector<NodeId> read_children(const Element& parent);

 private:
  /// Returns nothing for a shape group, which only its instances draw, and for a shape that is ignored with a warning.
  std::optional<NodeId> read(const Element& shape);
  NodeId prototype_of(const Element& group);

  Materials& materials_;
  Importer& importer_;
  std::map<Element, std::optional<NodeId>> groups_;  ///< A value is empty while its group is being read.
};

}  // namespace twinray::io::mitsuba
