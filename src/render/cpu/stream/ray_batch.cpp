#include "render/cpu/stream/ray_batch.h"

#include <algorithm>

namespace twinray {
namespace {

using kernel::Query;
using stream::StreamRay;

template <typename HitFilter>
HitFilter filter_of(const RayBatch::RayState& state) {
  if constexpr (std::is_same_v<HitFilter, kernel::AlphaTest<kernel::MotionTime>>) {
    return {state.alpha_key, {state.time}};
  } else if constexpr (requires { HitFilter::key; }) {
    return {state.alpha_key};
  } else {
    return {};
  }
}

/// Fewer rays than this leave most lanes idle, and are quicker one at a time.
constexpr uint32_t least_rays_for_stream = 48;

#ifdef TWINRAY_AVX2_TRAVERSAL  // Elsewhere there are no stream traversals.

/// Keeps the best hit of each ray of a stream, by the rules of kernel::ClosestHit.
template <typename HitFilter>
class HitKeeper final : public stream::LeafVisitor {
 public:
  HitKeeper(const kernel::SceneView& scene, StreamRay* rays, RayBatch::RayState* states)
      : scene_(scene), rays_(rays), states_(states) {}

  [[gnu::flatten]] void visit_triangles(const stream::TriangleHits& hits) override {
    for (uint32_t index = 0; index < hits.count; ++index) {
      const uint32_t ray = hits.rays[index];
      const Vec3 weights(hits.weights[0][index], hits.weights[1][index], hits.weights[2][index]);
      const float along = rays_[ray].inverse_direction[static_cast<int>(rays_[ray].main_axis)];
      kernel::ClosestHit<Query::closest_hit, HitFilter> best{states_[ray].hit, filter_of<HitFilter>(states_[ray])};
      best.offer(scene_, {hits.distances[index], kernel::none, hits.primitives[index]},
                 {weights, (sum(weights) < 0) == (along < 0)});
      keep(ray, best.hit);
    }
  }

  [[gnu::flatten]] void visit_instances(const stream::LeafPairs& pairs) override {
    for (uint32_t index = 0; index < pairs.count; ++index) {
      const uint32_t ray = pairs.rays[index];
      if (states_[ray].query == Query::closest_hit) {
        visit_instance<Query::closest_hit>(ray, pairs.primitives[index]);
      } else if (!states_[ray].hit) {
        visit_instance<Query::any_hit>(ray, pairs.primitives[index]);
      }
    }
  }

 private:
  template <Query query>
  void visit_instance(uint32_t ray, uint32_t instance) {
    kernel::ClosestHit<query, HitFilter> best{states_[ray].hit, filter_of<HitFilter>(states_[ray])};
    kernel::avx2::traverse_instance(scene_, instance, {rays_[ray].origin, rays_[ray].direction}, rays_[ray].prepared(),
                                    best);
    keep(ray, best.hit);
  }

  void keep(uint32_t ray, const kernel::Hit& hit) {
    states_[ray].hit = hit;
    rays_[ray].reach = states_[ray].query == Query::any_hit && hit ? StreamRay::finished : hit.t;
  }

  const kernel::SceneView& scene_;
  StreamRay* rays_;
  RayBatch::RayState* states_;
};

#endif

}  // namespace

void RayBatch::reset(size_t capacity) {
  count_ = 0;
  if (capacity <= states_.size()) return;
  rays_.resize(capacity + stream::max_lanes);
  states_.resize(capacity);
}

void RayBatch::cast(const kernel::SceneView& scene, kernel::HitFilterKind filter) {
  if (has(scene.features, kernel::KernelFeatures::motion)) return cast<kernel::AlphaTest<kernel::MotionTime>>(scene);
  if (filter == kernel::HitFilterKind::general) return cast<kernel::AlphaTest<>>(scene);
  if (filter == kernel::HitFilterKind::constant_alpha) return cast<kernel::ConstantAlphaTest>(scene);
  cast<kernel::AcceptAll<kernel::KernelFeatures::basic>>(scene);
}

template <typename HitFilter>
void RayBatch::cast(const kernel::SceneView& scene) {
  if (traversal_ == nullptr || count_ < least_rays_for_stream) return cast_one_by_one<HitFilter>(scene);
#ifdef TWINRAY_AVX2_TRAVERSAL
  const stream::Stream stream{rays_.data(), count_};
  std::fill_n(&rays_[count_], stream::max_lanes, StreamRay{});
  traversal_->prepare(stream);
  HitKeeper<HitFilter> keeper(scene, rays_.data(), states_.data());
  traversal_->traverse(stream, scene.nodes.data(), scene.world_blas_root, scene.triangles.data(), keeper);
  if (!scene.instances.empty()) traversal_->traverse(stream, scene.nodes.data(), scene.tlas_root, nullptr, keeper);
#endif
}

template <typename HitFilter>
void RayBatch::cast_one_by_one(const kernel::SceneView& scene) {
  for (uint32_t index = 0; index < count_; ++index) {
    RayState& state = states_[index];
    const kernel::Ray ray{rays_[index].origin, rays_[index].direction, rays_[index].reach};
    state.hit = state.query == Query::any_hit
                    ? kernel::cast<Query::any_hit>(scene, ray, filter_of<HitFilter>(state))
                    : kernel::cast<Query::closest_hit>(scene, ray, filter_of<HitFilter>(state));
  }
}

}  // namespace twinray
