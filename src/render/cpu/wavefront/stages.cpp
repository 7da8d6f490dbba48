#include "render/cpu/wavefront/stages.h"

#include "render/cpu/wavefront/draw_table.h"
#include "render/cpu/wavefront/prefetch.h"
#include "render/kernel/integrator/schedule.h"

namespace twinray {
namespace {

using kernel::KernelFeatures;
using kernel::Query;
using Vertices = std::span<const PathBatch::Vertex>;

template <KernelFeatures features>
class Stages {
 public:
  [[gnu::flatten]] static void generate(const kernel::SceneView& scene, PathBatch& batch) {
    for (uint32_t slot = 0; slot < batch.samples.size(); ++slot) {
      batch.paths[slot] = kernel::start_path<TimePolicy>(scene, batch.samples[slot]);
      list_path_ray(scene, batch, slot);
    }
  }

  /// Goes through the vertices in small groups, and prefetches for the groups that follow.
  [[gnu::flatten]] static void shade(const kernel::SceneView& scene, PathBatch& batch) {
    DrawTable draws;
    std::array<kernel::Surface, group_size> surfaces{};
    for (size_t first = 0; first < batch.vertices.size(); first += group_size) {
      const Vertices group = group_at(batch, first);
      for (const auto& [hit, slot] : group_at(batch, first + 2 * group_size)) {
        if (!is_basic) prefetch_face(scene, hit);
      }
      for (const auto& [hit, slot] : group_at(batch, first + group_size)) {
        if (!is_basic) prefetch_vertices(scene, hit);
        prefetch(&batch.paths[slot].origin);
        prefetch(&batch.paths[slot].glass);
      }
      if (finds_surfaces_ahead) find_surfaces(scene, batch, group, surfaces);
      fill_draws(scene, batch, group, draws);
      for (uint32_t index = 0; index < group.size(); ++index)
        shade_vertex(scene, batch, group[index], draws, index, surfaces[index]);
    }
  }

  [[gnu::flatten]] static void add_direct_light(const kernel::SceneView& scene, PathBatch& batch) {
    for (const auto [slot, ray] : batch.shadow_rays) {
      const Rgb direct = kernel::light_arriving<features>(scene, batch.samples[slot], batch.bounce, batch.shadows[slot],
                                                          batch.rays.hit(ray));
      batch.results[slot].radiance += direct;
      if (is_logged(batch)) batch.logs[slot].add_direct(direct);
    }
  }

 private:
  using Bounce = kernel::Bounce<features, DrawTable::Draws>;
  using TimePolicy = kernel::TimePolicyFor<features>;
  static constexpr bool is_basic = without(features, KernelFeatures::guiding) == KernelFeatures::basic;
  static constexpr bool has_media = has(features, KernelFeatures::media);
  static constexpr uint32_t group_size = DrawTable::paths;

  /// The media stage may change a hit, and a moving object's transform is not stored.
  static constexpr bool finds_surfaces_ahead = !has_media && !TimePolicy::moves;

  static bool is_logged(const PathBatch& batch) {
    return has(features, KernelFeatures::guiding) && !batch.logs.empty();
  }

  static Vertices group_at(const PathBatch& batch, size_t first) {
    const Vertices rest = Vertices(batch.vertices).subspan(min(first, batch.vertices.size()));
    return rest.first(min<size_t>(group_size, rest.size()));
  }

  static void find_surfaces(const kernel::SceneView& scene, const PathBatch& batch, Vertices group,
                            std::span<kernel::Surface> surfaces) {
    for (size_t index = 0; index < group.size(); ++index) {
      const auto& [hit, slot] = group[index];
      if (hit)
        surfaces[index] =
            kernel::surface_at<features>(scene, batch.paths[slot].ray(), hit, scene.objects[scene.object_of(hit)]);
    }
    for (size_t index = 0; index < group.size() && !is_basic; ++index) {
      if (group[index].hit) {
        prefetch_textures(scene, surfaces[index]);
      } else if (batch.bounce > 0) {  // Camera rays are coherent enough without it.
        prefetch_environment(scene, batch.paths[group[index].slot].direction);
      }
    }
  }

  static void fill_draws(const kernel::SceneView& scene, const PathBatch& batch, Vertices group, DrawTable& draws) {
    const auto sample = [&](size_t index) { return batch.samples[group[min(index, group.size() - 1)].slot]; };
    [&]<size_t... index>(std::index_sequence<index...>) {
      draws.fill(scene.seed, Words{sample(index).pixel...}, Words{sample(index).index...}, batch.bounce, !is_basic);
    }(std::make_index_sequence<group_size>());
  }

  static void shade_vertex(const kernel::SceneView& scene, PathBatch& batch, const PathBatch::Vertex& vertex,
                           const DrawTable& draws, uint32_t index_in_group, const kernel::Surface& surface) {
    const kernel::SampleId sample = batch.samples[vertex.slot];
    kernel::Path& path = batch.paths[vertex.slot];
    kernel::SampleLayers layers;
    if constexpr (has(features, KernelFeatures::compositing)) {
      layers = batch.layers_of(vertex.slot, scene.film.layers);
      if (layers) layers.take_direct_light(scene.film.layers, batch.results[vertex.slot]);
    }
    if constexpr (has_media) {
      uint32_t rays = 0;
      const kernel::Hit hit = kernel::follow_through_media<features>(scene, sample, path, vertex.hit, rays, layers);
      batch.ray_count += rays;
      Bounce bounce(scene, sample, path, layers, draws, index_in_group);
      take(scene, batch, vertex.slot, bounce.shade(hit), bounce.record());
    } else {
      Bounce bounce(scene, sample, path, layers, draws, index_in_group);
      if constexpr (finds_surfaces_ahead) {
        bounce.shade(vertex.hit, surface);
      } else {
        bounce.shade(vertex.hit);
      }
      take(scene, batch, vertex.slot, bounce.result(), bounce.record());
    }
  }

  /// Adds what shading has found to a path's result, and lists the rays that it asks for.
  static void take(const kernel::SceneView& scene, PathBatch& batch, uint32_t slot, const kernel::ShadeResult& shaded,
                   const kernel::BounceRecord& record) {
    batch.results[slot].radiance += shaded.emitted;
    if (shaded.is_background) batch.results[slot].is_background = 1;
    if (is_logged(batch)) batch.logs[slot].add(record.training, shaded.emitted);
    if (shaded.has_shadow_ray()) list_shadow_ray(scene, batch, slot, shaded.shadow);
    if (shaded.continues) list_path_ray(scene, batch, slot);
  }

  static void list_path_ray(const kernel::SceneView& scene, PathBatch& batch, uint32_t slot) {
    const kernel::Path& path = batch.paths[slot];
    const auto alpha_test = alpha_test_for(scene, batch.samples[slot], path.bounce, false);
    const kernel::Ray ray = kernel::ray_to_trace(scene, path.origin, path.direction, path.bounce, alpha_test.time);
    batch.path_rays.push_back({slot, batch.rays.add(ray, Query::closest_hit, alpha_test)});
  }

  static void list_shadow_ray(const kernel::SceneView& scene, PathBatch& batch, uint32_t slot,
                              const kernel::ShadowRay& shadow) {
    kernel::ShadowRay& kept = batch.shadows[slot];
    copy_components(shadow.radiance, kept.radiance);
    if (has(features, KernelFeatures::clear_glass)) {
      copy_components(shadow.origin, kept.origin);
      copy_components(shadow.direction, kept.direction);
      kept.limit = shadow.limit;
      kept.flags = shadow.flags;
      kept.medium_stack = has_media ? shadow.medium_stack : kernel::MediumStack();
    }

    // The TransmittanceStage casts its own rays, so one that is sure to need it is finished from the start.
    kernel::Ray ray = shadow.ray();
    const bool needs_closest = kernel::needs_closest_hit<features>(shadow);
    if (!needs_closest && (shadow.flags & kernel::ShadowRay::needs_stage) != 0) ray.limit = stream::StreamRay::finished;
    batch.shadow_rays.push_back({slot, batch.rays.add(ray, needs_closest ? Query::closest_hit : Query::any_hit,
                                                      alpha_test_for(scene, batch.samples[slot], batch.bounce, true))});
  }

  /// Spares the hashing where no ray needs its key. The other rays never need a more general filter than the camera's.
  static kernel::AlphaTest<TimePolicy> alpha_test_for(const kernel::SceneView& scene, kernel::SampleId sample,
                                                      uint32_t bounce, bool is_shadow_ray) {
    if (is_basic || (!TimePolicy::moves && scene.camera_ray_filter == kernel::HitFilterKind::accept_all)) return {};
    return kernel::alpha_test_for<TimePolicy>(scene, sample, bounce, is_shadow_ray);
  }
};

}  // namespace

BatchStages batch_stages_for(KernelFeatures features) {
  return kernel::with_compiled_set(features, [](auto set) {
    using Compiled = Stages<set.value>;
    return BatchStages{Compiled::generate, Compiled::shade, Compiled::add_direct_light};
  });
}

}  // namespace twinray
