#pragma once

#include <map>

#include "render/debug/path_trace.h"
#include "scene/query/shape_counter.h"

namespace twinray {

/// Puts the paths of a scene into words. The scene must outlive it, unchanged.
class TraceWriter {
 public:
  explicit TraceWriter(const Scene& scene) : scene_(scene), census_(scene) {}

  /// The names that lead to a shape's node, such as "table/leg".
  const std::string& node_name(uint32_t shape);
  std::string material_name(std::optional<MaterialId> material) const;

  /// Such as "reflected at table/leg, triangle 3, material oak".
  std::string headline(const BounceTrace& bounce);

  struct Detail {
    std::string_view label;
    std::string text;
  };

  /// With 9 digits, two numbers read the same only if they are.
  std::vector<Detail> details(const BounceTrace& bounce, int digits = 9);

 private:
  std::string name_of(const ShapePart& part);

  const Scene& scene_;
  ShapeCounter census_;
  std::map<uint32_t, std::string> node_names_;
};

/// Such as "0.25 1 0".
std::string format_vector(Vec3 vector, int digits = 9);

}  // namespace twinray
