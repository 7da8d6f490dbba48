#pragma once

#include <map>

#include "render/debug/path_trace.h"
#include "scene/query/shape_counter.h"

namespace twinray {

/// The most samples of a pixel that are traced and recorded at once.
inline constexpr uint32_t most_traced_samples = 4096;

/// Puts the paths of a scene into words. The scene must outlive it, unchanged.
class TraceWriter {
 public:
  explicit TraceWriter(const Scene& scene) : scene_(scene), shape_counter_(scene) {}

  /// The names that lead to a shape's node, such as "table/leg".
  const std::string& node_name(uint32_t shape);
  std::string material_name(std::optional<MaterialId> material) const;

  /// Returns text such as "reflected at table/leg, triangle 3, material oak".
  std::string headline(const BounceTrace& bounce);

  struct Detail {
    std::string_view label;
    std::string text;
  };

  /// Lists the values of a bounce. With 9 digits, two floats read the same only if they are equal.
  std::vector<Detail> details(const BounceTrace& bounce, int digits = 9);

  /// Returns the lines that `render trace` prints for a path.
  std::string describe(const PathTrace& path);

 private:
  std::string name_of(const ShapePart& part);

  const Scene& scene_;
  ShapeCounter shape_counter_;
  std::map<uint32_t, std::string> node_names_;
};

/// Returns text such as "0.25 1 0".
std::string format_vector(Vec3 vector, int digits = 9);

}  // namespace twinray
