#pragma once

#include "cuda/wavefront/fault_report.cuh"
#include "cuda/wavefront/triangle_pool.cuh"
#include "render/kernel/integrator/path.h"
#include "render/kernel/integrator/transmittance_stage.h"

// BVH traversal with persistent threads (Aila and Laine, 2009): as many warps as the GPU holds stay for the whole
// launch, and a lane whose ray has finished takes a new one from the queue.

namespace twinray::cuda {
namespace {

using kernel::none;
using kernel::Query;
using AcceptAll = kernel::AcceptAll<KernelFeatures::basic>;

/// A warp takes new rays once this many of its lanes are idle.
constexpr uint32_t usual_idle_lanes_to_refill = 8;

/// How the traversal kernel reads the paths' rays, and stores their closest hits.
struct PathRays {
  static constexpr Stage stage = Stage::intersect;
  static constexpr Query query = Query::closest_hit;

  const Batch& batch;
  uint32_t slot = 0;

  __device__ uint32_t count() const { return batch.path_count - batch.first_ray; }
  __device__ uint32_t& taken() const { return batch.counters->rays_taken[batch.first_ray > 0 ? 1 : 0]; }

  /// Camera rays that start together visit the same nodes. New rays among them would spoil that coherence, so the warp
  /// waits until all have finished.
  __device__ uint32_t idle_lanes_to_refill(uint32_t next) const {
    return batch.first_ray + next >= batch.first_camera_path ? warp_size : usual_idle_lanes_to_refill;
  }

  template <typename TimePolicy>
  __device__ kernel::Ray load(uint32_t index) {
    const kernel::PathOrigin start = batch.paths.array<kernel::PathOrigin>()[batch.first_ray + index];
    slot = start.slot;
    const kernel::PathDirection heading = batch.paths.array<kernel::PathDirection>()[batch.first_ray + index];
    note_slot([&] { return slot; });
    return ray_to_trace(batch.scene, start.origin, heading.direction, batch.bounce_of(slot),
                        kernel::time_of<TimePolicy>(batch.scene, batch.sample_of(slot)));
  }

  __device__ void finish(uint32_t index, const kernel::Hit& hit) const { batch.hits[batch.first_ray + index] = hit; }
};

/// How the traversal kernel reads the shadow rays, and adds the radiance of those that are not blocked. Rays that may
/// pass what they hit are deferred to Stage::transmit.
template <Query wanted>
struct ShadowRays {
  static constexpr Stage stage = Stage::shadow;
  static constexpr Query query = wanted;

  const Batch& batch;
  uint32_t slot = 0;

  __device__ uint32_t count() const { return batch.counters->shadow_rays; }
  __device__ uint32_t& taken() const { return batch.counters->shadow_rays_taken; }
  __device__ static uint32_t idle_lanes_to_refill(uint32_t /*next*/) { return usual_idle_lanes_to_refill; }

  template <typename TimePolicy>
  __device__ kernel::Ray load(uint32_t index) {
    const kernel::ShadowOrigin start = batch.shadows.array<kernel::ShadowOrigin>()[index];
    const kernel::ShadowDirection heading = batch.shadows.array<kernel::ShadowDirection>()[index];
    slot = heading.slot;
    note_slot([&] { return slot; });
    return {start.origin, heading.direction, start.limit};
  }

  __device__ void finish(uint32_t index, const kernel::Hit& hit) const {
    const bool has_glass = has(batch.scene.features, KernelFeatures::clear_glass);
    if (hit && !(has_glass && kernel::may_pass(~0U, material_of(batch.scene, hit)))) return;
    const kernel::ShadowRadiance light = batch.shadows.array<kernel::ShadowRadiance>()[index];
    if (has_glass && needs_transmittance_stage(batch.scene, light.flags, hit)) {
      batch.deferred_shadows()[atomicAdd(&batch.counters->deferred_shadow_rays, 1)] = index;
    } else if (!hit) {
      batch.add_radiance(slot, light.radiance);
    }
  }
};

/// Whether shadow rays must find their closest hit, which they need for passing panes.
inline bool needs_closest_shadow_hits(const kernel::SceneView& scene) {
  return (scene.glass_for_infinite_lights & kernel::glass::panes) != 0;
}

/// Hands out ray indices to the lanes of a warp. It takes them from the queue in chunks, to keep the shared counter
/// from becoming the bottleneck. All lanes hold the same state and must make the same calls.
class RayFetcher {
 public:
  __device__ RayFetcher(uint32_t& taken, uint32_t count) : taken_(taken), count_(count) {}

  __device__ uint32_t next() const { return next_; }
  __device__ bool is_exhausted() const { return next_ >= count_; }

  /// Returns a ray index to each lane that wants one, until the chunk runs out, and `none` to the other lanes.
  __device__ uint32_t take(bool wants) {
    if (next_ == end_ && !is_exhausted()) {
      const uint32_t chunk = clamp(count_ / (gridDim.x * block_size * 8), 1U, 4U) * warp_size;
      if (lane_index() == 0) next_ = atomicAdd(&taken_, chunk);
      next_ = min(__shfl_sync(whole_warp, next_, 0), count_);
      end_ = min(next_ + chunk, count_);
    }
    const uint32_t requesting = lanes_where(wants);
    const uint32_t index = next_ + rank_among(requesting);
    next_ = min(next_ + count_bits(requesting), end_);
    return wants && index < end_ ? index : none;
  }

 private:
  uint32_t& taken_;
  uint32_t count_;
  uint32_t next_ = 0;
  uint32_t end_ = 0;
};

/// The blocks that a multiprocessor can hold without spilling registers. A thread needs 64 registers, and more for
/// instances, alpha tests and motion blur.
template <bool has_instances, typename HitFilter>
constexpr uint32_t blocks_per_multiprocessor =
    (has_instances ? 6 : 8) - (std::is_same_v<HitFilter, kernel::AlphaTest<>> ? 1 : 0) -
    (decltype(HitFilter::time)::moves ? 2 : 0);

/// While this many lanes have primitives, each tests its own. For fewer, pooling them gains more than it costs. Checked
/// kernels never pool, so that a fault is reported for the path that it belongs to.
#ifdef TWINRAY_CHECKED
constexpr uint32_t min_lanes_testing_their_own = 1;
#else
constexpr uint32_t min_lanes_testing_their_own = 16;
#endif

/// The pool runs once this many lanes have triangles. Fewer lanes wait for another step, unless the lanes that can
/// visit a node meanwhile are this few too.
constexpr uint32_t min_lanes_pooling = 7;

/// Advances the rays of a warp by one BVH node. Idle lanes must call it too, since they take part in the warp votes.
template <bool has_instances, typename Traversal>
__device__ void step_together(Traversal& traversal, bool is_busy) {
  const auto is_waiting = [&] { return is_busy && traversal.has_primitives(); };
  if (is_busy && !traversal.has_primitives()) traversal.visit_node();

  // Instances cannot be pooled, so their lanes get a turn however few they are.
  uint32_t waiting = count_bits(lanes_where(is_waiting()));
  for (bool is_due = has_instances; is_due || waiting >= min_lanes_testing_their_own; is_due = false) {
    if (is_waiting() && (waiting >= min_lanes_testing_their_own || traversal.is_in_tlas())) traversal.visit_primitive();
    waiting = count_bits(lanes_where(is_waiting()));
  }
  if (waiting >= min_lanes_pooling || (waiting > 0 && count_bits(lanes_where(is_busy)) <= waiting + min_lanes_pooling))
    test_pooled_triangles(traversal, is_waiting() && !traversal.is_in_tlas());
}

template <typename Rays, bool has_instances, typename HitFilter>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor<has_instances, HitFilter>)
    trace(const __grid_constant__ Batch batch) {
  note_stage(batch, Rays::stage);
  Rays rays{batch};
  RayFetcher fetcher(rays.taken(), rays.count());
  kernel::TraversalStack stack;
  kernel::Traversal<Rays::query, has_instances, HitFilter> traversal(batch.scene, stack);
  uint32_t index = none;
  bool is_busy = false;

  do {
    if (const uint32_t fetched = fetcher.take(!is_busy); fetched != none) {
      index = fetched;
      is_busy = true;
      const kernel::Ray ray = rays.template load<decltype(HitFilter::time)>(index);
      HitFilter filter{};
      if constexpr (!std::is_same_v<HitFilter, AcceptAll>) {
        const auto alpha_test = kernel::alpha_test_for<decltype(HitFilter::time)>(
            batch.scene, batch.sample_of(rays.slot), batch.bounce_of(rays.slot), Rays::stage == Stage::shadow);
        filter = {alpha_test.key, alpha_test.time};
      }
      traversal.start(ray, filter);
    }

    const uint32_t fewest_busy = fetcher.is_exhausted() ? 0 : warp_size - rays.idle_lanes_to_refill(fetcher.next());
    do {
      step_together<has_instances>(traversal, is_busy);
      is_busy = is_busy && traversal.find_next_step();
    } while (count_bits(lanes_where(is_busy)) > fewest_busy);

    if (!is_busy && index != none) {
      rays.finish(index, traversal.hit());
      index = none;
    }
  } while (!fetcher.is_exhausted() || lanes_where(is_busy) != 0);
}

template <typename Rays, bool has_instances, typename HitFilter>
Launch trace_launch(const Batch& batch, uint32_t multiprocessors) {
  const uint32_t resident_threads = multiprocessors * blocks_per_multiprocessor<has_instances, HitFilter> * block_size;
  return {trace<Rays, has_instances, HitFilter>, {min(batch.path_count, resident_threads)}};
}

/// Returns the launch of Stage::intersect or Stage::shadow that traverses the TLAS too, with one hit filter.
template <typename HitFilter>
Launch trace_launch_with(Stage stage, const Batch& batch, uint32_t multiprocessors) {
  if (stage == Stage::intersect) return trace_launch<PathRays, true, HitFilter>(batch, multiprocessors);
  return needs_closest_shadow_hits(batch.scene)
             ? trace_launch<ShadowRays<Query::closest_hit>, true, HitFilter>(batch, multiprocessors)
             : trace_launch<ShadowRays<Query::any_hit>, true, HitFilter>(batch, multiprocessors);
}

}  // namespace
}  // namespace twinray::cuda
