#pragma once

#include <vector>

#include "render/cpu/stream/stream_traversal.h"
#include "render/kernel/accel/alpha_test.h"

namespace twinray {

/// Copies a vector that has just been computed. GCC would load two components at once, and a load that spans two recent
/// stores stalls the processor until all earlier work has finished.
inline void copy_components(const Vec3& from, Vec3& to) {
  to.x = from.x;
  to.y = from.y;
  to.z = from.z;
}

/// Rays that are cast together, as a stream. Each finds the hit that kernel::cast() would.
class RayBatch {
 public:
  /// Without a `traversal`, the rays are cast one at a time.
  explicit RayBatch(const stream::StreamTraversal* traversal) : traversal_(traversal) {}

  /// Removes the rays, and makes room for `capacity` new ones.
  void reset(size_t capacity);

  /// Adds a ray, and returns its index. The alpha test is used only if cast() is asked for it.
  template <typename TimePolicy = kernel::StaticTime>
  uint32_t add(const kernel::Ray& ray, kernel::Query query, kernel::AlphaTest<TimePolicy> alpha_test = {}) {
    stream::StreamRay& streamed = rays_[count_];
    copy_components(ray.origin, streamed.origin);
    copy_components(ray.direction, streamed.direction);
    streamed.reach = ray.limit;
    RayState& state = states_[count_];
    state.hit.t = ray.limit;
    state.hit.instance = state.hit.triangle = kernel::none;
    state.alpha_key = alpha_test.key;
    state.query = query;
    if constexpr (TimePolicy::moves) states_[count_].time = alpha_test.time.time;
    return count_++;
  }

  /// Casts the rays. `filter` is the cheapest that is correct for all of them.
  void cast(const kernel::SceneView& scene, kernel::HitFilterKind filter);

  const kernel::Hit& hit(uint32_t index) const { return states_[index].hit; }

  struct RayState {
    kernel::Hit hit;
    uint32_t alpha_key;
    float time;
    kernel::Query query;
  };

 private:
  template <typename HitFilter>
  void cast(const kernel::SceneView& scene);
  template <typename HitFilter>
  void cast_one_by_one(const kernel::SceneView& scene);

  const stream::StreamTraversal* traversal_;
  std::vector<stream::StreamRay> rays_;
  std::vector<RayState> states_;
  uint32_t count_ = 0;
};

}  // namespace twinray
