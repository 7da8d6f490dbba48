#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "scene/graph/scene.h"

namespace twinray {

/// A triangle or an analytic shape. `shape` is an index into the shapes that place() returns.
struct ShapePart {
  uint32_t shape = 0;
  std::optional<uint32_t> triangle;  ///< The index in the mesh. An analytic shape has none.
};

/// One bounce of a path. The rays, the distance, the throughput and the radiances are the values that the device
/// recorded. The rest is derived from those on the host.
struct BounceTrace {
  Vec3 origin, direction;
  /// The PDF of the direction, per solid angle. It is infinite for a ray from a camera or a mirror.
  float pdf;
  Rgb throughput;  ///< The path's throughput at the start of the ray.

  /// What happened at the ray's end: "reflected", "transmitted", "scattered" (by a medium), "escaped", "absorbed" or
  /// "limit" (of bounces). It is "unknown" if replaying the device's values meets an index out of range.
  std::string_view event;
  float distance;  ///< Infinite if the ray escaped.

  struct Surface {
    ShapePart part;
    /// The material, or nothing for the default material. For a mix, it is the part that was chosen.
    std::optional<MaterialId> material;
    Vec3 normal;  ///< The geometric normal, on the front side.
    Vec2 uv;
  };
  std::optional<Surface> surface;

  Rgb emitted;  ///< The emission at the ray's end, as it is added to the sample.

  struct Light {
    /// The name of the light's kind or analytic shape, such as "triangle", "sphere", "spot", "sun" or "environment".
    std::string_view kind;
    std::optional<ShapePart> part;
    float pdf;
    Vec3 origin, direction;  ///< The shadow ray. It ends at origin + direction, unless the light is distant.
    bool is_distant;
    Rgb radiance;  ///< The radiance that the light adds to the sample, unless it is blocked.
    bool is_blocked;
  };
  /// The light that next-event estimation (NEE) sampled, if it could add anything.
  std::optional<Light> light;

  Rgb radiance;  ///< The sample's radiance, up to and including this bounce.

  Vec3 end() const { return multiply_add(direction, distance, origin); }
};

/// The path of one sample, bounce by bounce, as it is shown to the user.
struct PathTrace {
  uint32_t sample = 0;
  std::vector<BounceTrace> bounces;
  std::optional<SampleError> fault;  ///< The error that ended the path early, if any.

  Rgb radiance() const { return bounces.empty() ? Rgb(0) : bounces.back().radiance; }

  /// Whether Russian roulette ended the path.
  bool has_lost_roulette() const;
};

namespace kernel {
struct PathRecord;
struct SceneView;
}  // namespace kernel

/// Turns a device's record of a path into a trace, by replaying its steps. `scene` must be in host memory.
PathTrace describe_path(const kernel::PathRecord& record, const kernel::SceneView& scene);

}  // namespace twinray
