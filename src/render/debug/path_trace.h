#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "scene/graph/scene.h"

namespace twinray {

/// A part of one of the shapes that place() lists.
struct ShapePart {
  uint32_t shape = 0;
  std::optional<uint32_t> triangle;  ///< In its mesh. A sphere and a disk have none.
};

/// One bounce of a path. The rays, the distance, the throughput and the radiances are the device's own. The rest is
/// worked out from those on the host.
struct BounceTrace {
  Vec3 origin, direction;
  float pdf;       ///< Of the direction, per solid angle. It is infinite from a camera or a mirror.
  Rgb throughput;  ///< As the ray set out.

  /// One of "reflected", "transmitted", "scattered" by a medium, "escaped", "absorbed" and "limit" of bounces; or
  /// "unknown", if the device's values lead nowhere.
  std::string_view event;
  float distance;  ///< Infinite if the ray escaped.

  struct Surface {
    ShapePart part;
    std::optional<MaterialId> material;  ///< Absent for the default. Of a mix, the part that was chosen.
    Vec3 normal;                         ///< The true one, on the front side.
    Vec2 uv;
  };
  std::optional<Surface> surface;

  Rgb emitted;  ///< What the ray found at its end adds this to the sample.

  struct Light {
    std::string_view kind;  ///< "triangle", "sphere", "disk", "point", "spot", "sun" or "environment".
    std::optional<ShapePart> part;
    float pdf;
    Vec3 origin, direction;  ///< Of the shadow ray, which ends at their sum unless the light is distant.
    bool is_distant;
    Rgb radiance;  ///< What it adds, unless it is blocked.
    bool is_blocked;
  };
  std::optional<Light> light;  ///< The one that was sampled, if it could add anything.

  Rgb radiance;  ///< Of the sample so far.

  Vec3 end() const { return multiply_add(direction, distance, origin); }
};

struct PathTrace {
  uint32_t sample = 0;
  std::vector<BounceTrace> bounces;
  std::optional<SampleError> fault;  ///< What cut it short.

  Rgb radiance() const { return bounces.empty() ? Rgb(0) : bounces.back().radiance; }

  /// Whether it would have gone on but for Russian roulette.
  bool has_lost_roulette() const;
};

namespace kernel {
struct PathRecord;
struct SceneView;
}  // namespace kernel

/// `scene` is in host memory.
PathTrace describe_path(const kernel::PathRecord& record, const kernel::SceneView& scene);

}  // namespace twinray
