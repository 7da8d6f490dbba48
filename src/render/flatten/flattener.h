#pragma once

#include "render/flatten/geometry.h"

namespace twinray {

/// Turns a scene graph into a FlatScene, and after edits redoes only what they touched. The flat scene renders to the
/// same bits as one made afresh, though its arrays may be laid out differently.
class Flattener {
 public:
  Flattener() = default;
  Flattener(const Flattener&) = delete;
  Flattener& operator=(const Flattener&) = delete;

  /// Returns whether anything changed that samples depend on. If it throws, this object is of no further use.
  bool update(const Scene& scene);

  const FlatScene& flat() const { return flat_; }

 private:
  /// Returns whether any emission changed.
  bool update_materials(const Scene& scene);
  void update_constants(const Scene& scene);

  FlatScene flat_;
  GeometryFlattener geometry_{flat_};
  Revision nodes_seen_ = 0;
  Revision materials_seen_ = 0;
  std::optional<Bounds> bounds_;  ///< Found only if an automatic camera needs them.
};

}  // namespace twinray
