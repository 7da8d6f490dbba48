#pragma once

// What Renderer::pick(), trace() and find_divergence() return. Positions and directions are in world space.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace twinray::v1 {

using Float3 = std::array<float, 3>;

/// The surface that the camera sees at the centre of a pixel.
struct Pick {
  int32_t object_id = 0;  ///< The shape's number in Pass::object_id.
  std::string node;       ///< The names that lead to the shape's node, such as "table/leg".
  float distance = 0;     ///< From the camera, along the ray.
  Float3 position{};
};

/// The surface at the end of one ray of a path.
struct SurfaceHit {
  int32_t object_id = 0;             ///< The shape's number in Pass::object_id.
  std::string node;                  ///< The names that lead to the shape's node, such as "table/leg".
  std::optional<uint32_t> triangle;  ///< The index in the mesh. An analytic shape such as a sphere has none.
  std::string material;              ///< For a mix, this is the part that was chosen.
  Float3 position{};
  Float3 normal{};  ///< The geometric normal, on the front side.
  std::array<float, 2> uv{};
};

/// The light that next-event estimation sampled at a bounce, and the shadow ray towards it.
struct LightSample {
  std::string kind;  ///< "triangle", "sphere", "disk", "cylinder", "point", "spot", "sun" or "environment".
  std::optional<int32_t> object_id;  ///< The emitting shape, if the light is one.
  std::optional<std::string> node;
  std::optional<uint32_t> triangle;
  float pdf = 0;
  Float3 origin{};
  Float3 direction{};  ///< The shadow ray ends at origin + direction, unless the light is distant.
  bool is_distant = false;
  Float3 radiance{};  ///< What the light adds to the sample, unless it is blocked.
  bool is_blocked = false;
};

/// One ray of a path, and what happened at its end.
struct Bounce {
  /// "reflected", "transmitted", "scattered" by a medium, "escaped", "absorbed", "limit" of bounces, or "unknown".
  std::string event;
  Float3 origin{};
  Float3 direction{};
  float pdf = 0;        ///< The direction's density per solid angle. It is infinite from a camera or a mirror.
  Float3 throughput{};  ///< The path's weight as the ray set out.
  float distance = 0;   ///< It is infinite if the ray escaped.
  std::optional<SurfaceHit> surface;
  Float3 emitted{};  ///< What the emission at the ray's end adds to the sample.
  std::optional<LightSample> light;
  Float3 radiance{};  ///< The sample's value so far.
};

/// One sample of a pixel, bounce by bounce.
struct PathTrace {
  uint32_t sample = 0;
  Float3 radiance{};
  std::vector<Bounce> bounces;
  bool has_lost_roulette = false;    ///< Russian roulette ended the path.
  std::optional<std::string> fault;  ///< The error that cut the path short, if one did.
  std::string text;                  ///< The lines that `render trace` prints for the path.
};

/// The first value on which the CPU and a renderer's device disagree.
struct Divergence {
  uint32_t sample = 0;
  uint32_t bounce = 0;
  std::string stage;  ///< The stage that computed the value, such as "shading".
  std::string value;  ///< The value's name, such as "throughput.g".
  std::string on_cpu;
  std::string on_device;
};

}  // namespace twinray::v1
