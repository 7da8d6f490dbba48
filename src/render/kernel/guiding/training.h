#pragma once

#include "base/math/atomic.h"
#include "render/kernel/guiding/guide.h"
#include "render/kernel/lights/light_choice.h"

// What a training path adds to the guide's statistics. Paths only read the guide and add integers, so the sums do not
// depend on the order of the paths, or on the device.

namespace twinray::kernel {

/// A sum of clamped terms in fixed point.
struct TrainingSum {
  Atomic64 units;

  TWINRAY_HD void add(float term) {
    if (term > 0) atomic_add(units, static_cast<Atomic64>(min(term, 0x1p14f) * 0x1p24f));
  }

  float value() const { return static_cast<float>(units) * 0x1p-24f; }
};

/// Two counts, which one atomic operation increases.
struct TrainingCounts {
  Atomic64 both;

  TWINRAY_HD void add(uint32_t to_first, uint32_t to_second) { atomic_add(both, Atomic64{to_second} << 32 | to_first); }

  float first() const { return static_cast<float>(both & ~0U); }
  float second() const { return static_cast<float>(both >> 32); }
};

/// The guided fractions among which a cell chooses are multiples of this, from 0 on.
inline constexpr float guided_fraction_step = 0.2f;
inline constexpr uint32_t guided_fractions = 5;

/// The time that a ray and its shading take on the GPU, and the time of a shadow ray, in one arbitrary unit.
inline constexpr uint32_t cost_of_bounce = 20;
inline constexpr uint32_t cost_of_shadow_ray = 9;

/// The statistics of one cell, as integers while paths add to them, and as floats on the host.
template <typename Sum, typename Counts>
struct CellStatistics {
  /// Light is per unit of a path's throughput and the surface's albedo, and in the guide's unit.
  struct OfClass {
    Counts vertices;                                ///< All vertices, and those that survived Russian roulette.
    Sum direct;                                     ///< The light that next-event estimation found.
    Sum indirect, indirect_squared, indirect_cost;  ///< What the survivors' continuations found, and cost.
    Sum second_moments[guided_fractions];           ///< That of the image's error, had each fraction been used.
  };

  Sum bins[DirectionHistogram::bins];  ///< What each direction brought to the image.
  OfClass classes[bsdf_classes];
  Counts shadow_rays[3];  ///< For each LightClass, those that were traced and those that arrived.
  Counts octants[4];      ///< The vertices in each of eight octants.
  Sum variance, cost;     ///< Of the whole paths that began here.
};

using CellSums = CellStatistics<TrainingSum, TrainingCounts>;

/// A vertex at which the guide was used.
struct alignas(16) TrainingVertex {
  Vec3 position;
  float weight;  ///< The path's throughput times the surface's albedo.
  Vec3 normal;
  float sensitivity;  ///< The pixel_sensitivity() of the path.
  Vec3 direction;     ///< In which the path went on.
  float bsdf_pdf;     ///< The BSDF's own pdf for that, or 0 if it absorbed the path.
  BsdfClass bsdf_class;
  LightClass light_class;
  float survival;  ///< The probability that the path had of going on, or 0 if Russian roulette ended it.
  uint32_t has_shadow_ray;

  // TrainingLog fills these in.
  float direct;    ///< What the shadow ray added to the sample.
  float indirect;  ///< What was added after that, up to the next vertex in the log.
  uint32_t cost;   ///< Of the rays after the shadow ray, up to the next vertex in the log.
  uint32_t padding;
};

/// The vertices of one training path.
class TrainingLog {
 public:
  /// The light that later vertices find still counts for the earlier ones.
  static constexpr uint32_t capacity = 12;

  TWINRAY_HD explicit TrainingLog(Span<TrainingVertex> room, uint32_t size = 0) : vertices_(room), size_(size) {}

  TWINRAY_HD uint32_t size() const { return size_; }
  TWINRAY_HD const TrainingVertex& operator[](uint32_t index) const { return vertices_[index]; }

  /// Adds a bounce, with the light that its ray found emitted. The vertex has no weight if the guide was not used
  /// there.
  TWINRAY_HD void add(const TrainingVertex& vertex, Rgb emitted) {
    if (size_ > 0) {
      TrainingVertex& last = vertices_[size_ - 1];
      last.indirect += mean(emitted);
      last.cost += cost_of_bounce;
    }
    if (vertex.weight > 0 && size_ < capacity) vertices_[size_++] = vertex;
  }

  /// Adds the light that the shadow ray of the last bounce brought.
  TWINRAY_HD void add_direct(Rgb light) {
    if (size_ == 0 || is_zero(light)) return;
    TrainingVertex& last = vertices_[size_ - 1];
    (last.cost == 0 ? last.direct : last.indirect) += mean(light);
  }

  /// All light that the path found from its first vertex on.
  TWINRAY_HD float scattered_light() const {
    float total = 0;
    for (uint32_t index = 0; index < size_; ++index) total += vertices_[index].direct + vertices_[index].indirect;
    return total;
  }

  /// Adds the finished path to the statistics of the cells that it met.
  TWINRAY_HD_SHARED void add_to(Span<CellSums> sums, const GuideView& guide, const Sampler& sampler) const {
    float light = 0;
    uint32_t cost = 0;
    for (uint32_t index = size_; index-- > 0;) {
      const TrainingVertex vertex = vertices_[index];
      light += vertex.indirect * guide.inverse_unit;
      cost += vertex.cost;

      // Jitter blurs the statistics over the size of a cell, which hides the cells' borders.
      const Side side = Side::of(vertex.normal);
      const float width =
          1 / (guide.inverse_side * static_cast<float>(1U << GuideLocation::of(guide, vertex.position, side).depth));
      const uint32_t bits = sampler.key(~index);
      const Vec2 offset = (Vec2(bits & 0xffff, bits >> 16) * 0x1p-16f - 0.5f) * width;
      const GuideLocation home =
          GuideLocation::of(guide, vertex.position + Frame(vertex.normal).to_world({offset, 0}), side);
      CellSums& cell = sums[home.cell];
      cell.octants[home.octant / 2].add(1 - home.octant % 2, home.octant % 2);

      const VertexGuide used(guide, vertex.position, vertex.normal, vertex.bsdf_class);
      add_vertex(cell, vertex, used, vertex.direct * guide.inverse_unit, light * vertex.survival,
                 static_cast<float>(cost));
      light += vertex.direct * guide.inverse_unit;
      cost += vertex.has_shadow_ray * cost_of_shadow_ray;
      if (index > 0) continue;
      cell.variance.add(
          min(square((light - vertex.weight * used.params().radiance) * vertex.sensitivity), square(largest_in_image)));
      cell.cost.add(static_cast<float>(cost));
    }
  }

 private:
  /// Limits what one path may count for, as a multiple of its pixel's value, so that no firefly rules a histogram.
  static constexpr float largest_in_image = 30;

  TWINRAY_HD static void add_vertex(CellSums& cell, const TrainingVertex& vertex, const VertexGuide& used, float direct,
                                    float indirect, float cost) {
    CellSums::OfClass& sums = cell.classes[static_cast<uint32_t>(vertex.bsdf_class)];
    if (vertex.has_shadow_ray != 0)
      cell.shadow_rays[static_cast<uint32_t>(vertex.light_class)].add(1, direct > 0 ? 1 : 0);
    sums.vertices.add(1, vertex.survival > 0 ? 1 : 0);
    sums.direct.add(direct / vertex.weight);
    sums.indirect_cost.add(cost);
    if (!(indirect > 0)) return;
    sums.indirect.add(indirect / vertex.weight);
    sums.indirect_squared.add(square(indirect / vertex.weight));
    if (vertex.bsdf_class == BsdfClass::directional) return;

    const float in_image = min(indirect * vertex.sensitivity, largest_in_image);
    const bool is_specular = vertex.bsdf_pdf == infinity;
    const uint32_t bin = DirectionHistogram::bin_of(Side::of(vertex.normal).to_local(vertex.direction));
    if (!is_specular && bin != none) cell.bins[bin].add(in_image);

    // Only the ratio of the two pdfs matters, and the histogram never finds a specular direction.
    const float pdf_ratio = is_specular ? 0 : min(used.pdf(vertex.direction) / vertex.bsdf_pdf, 1e6f);
    for (uint32_t index = 0; index < guided_fractions; ++index) {
      sums.second_moments[index].add(square(in_image) * interpolate(1.0f, pdf_ratio, used.guided_fraction()) /
                                     interpolate(1.0f, pdf_ratio, guided_fraction_step * static_cast<float>(index)));
    }
  }

  Span<TrainingVertex> vertices_;
  uint32_t size_;
};

/// Some of the training paths of one epoch. An epoch takes the same samples of some pixels that are spread evenly over
/// the whole image, whatever part of it is being rendered.
struct TrainingRun {
  uint32_t image_pixels = 0, epoch_pixels = 0;
  uint32_t first_sample = 0, sample_count = 0;
  uint32_t first = 0, count = 0;  ///< The run's own, among the epoch's pixels.

  /// Makes the whole of an epoch of about this many paths, whose samples follow this run's.
  TrainingRun next_epoch(uint32_t paths) const {
    const uint32_t samples = divide_rounding_up(paths, image_pixels);
    return {image_pixels, paths / samples, first_sample + sample_count, samples, 0, paths / samples};
  }

  TWINRAY_HD uint32_t paths() const { return count * sample_count; }

  /// The pixel of the image for one of the run's `count`.
  TWINRAY_HD uint32_t pixel(uint32_t index) const {
    const uint64_t jitter = mix_bits(mix_bits(first_sample) + first + index) % image_pixels;
    return static_cast<uint32_t>((uint64_t{first + index} * image_pixels + jitter) / epoch_pixels);
  }
};

/// The scene as training paths see it: uncropped, with a seed of their own so that the image's samples are independent
/// of the guide, and with a limit on their length. Each epoch waits for its longest path, and later bounces teach
/// little.
inline SceneView for_training(SceneView scene) {
  scene.film = {0, 0, scene.camera.width, scene.camera.height};
  scene.seed = mix_bits(scene.seed ^ 0x67756964U);
  scene.max_bounces = min(scene.max_bounces, TrainingLog::capacity);
  return scene;
}

}  // namespace twinray::kernel
