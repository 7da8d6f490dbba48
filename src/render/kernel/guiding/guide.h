#pragma once

#include "render/kernel/bsdf/material.h"

// The path guide: what training has learned about the light in each part of the scene. Space is divided by six octrees,
// one for each side that a normal can mainly face. Each cell has a histogram of the directions that bring most to the
// image (after Müller et al., "Practical Path Guiding", 2017), and the statistics that set Russian roulette (after Rath
// et al., "EARS: Efficiency-Aware Russian Roulette and Splitting", 2022). render/guiding/ trains it.

namespace twinray::kernel {

/// One of the six directions along the axes: twice the axis, plus 1 if it is negative.
struct Side {
  static constexpr uint32_t count = 6;

  uint32_t index;

  TWINRAY_HD static Side of(Vec3 normal) {
    const Vec3 size = abs(normal);
    const uint32_t axis = size.x > max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
    return {2 * axis + (with_axis_last(normal, axis).z < 0 ? 1 : 0)};
  }

  /// Turns a vector so that this side is +Z.
  TWINRAY_HD Vec3 to_local(Vec3 v) const {
    v = with_axis_last(v, index / 2);
    return {v.x, v.y, index % 2 == 0 ? v.z : -v.z};
  }

  TWINRAY_HD Vec3 to_world(Vec3 v) const {
    if (index % 2 != 0) v.z = -v.z;
    return index / 2 == 2 ? v : with_axis_last(v, 1 - index / 2);
  }
};

/// A piecewise-constant distribution over the hemisphere around +Z. Its square is the upper half of an octahedron,
/// which needs no trigonometry.
struct alignas(16) DirectionHistogram {
  static constexpr uint32_t side = 16;
  static constexpr uint32_t bins = side * side;

  /// A CDF out of 2^16, in which no interval is empty. Each lane of a warp reads another one, so the GPU pays for each
  /// load and not for each byte. There it is therefore loaded whole, and searched in registers.
  struct alignas(16) Cdf {
    /// The starts of two intervals each, with the first in the lower half. The very first is always 0, so its place
    /// holds the width of the row that a CDF of columns is for.
    uint32_t pairs[side / 2];

    struct Interval {
      uint32_t index, start, end;

      TWINRAY_HD float width() const { return static_cast<float>(end - start); }
    };

#ifdef __CUDA_ARCH__
    /// A binary search for the last interval for which is_reached(index, start) holds.
    template <typename IsReached>
    TWINRAY_HD Interval find(IsReached is_reached) const {
      Cdf rest = *this;
      Interval found{0, 0, 1U << 16};
      const auto goes_up = [&](uint32_t step, uint32_t start) {
        const bool is_up = is_reached(found.index + step, start);
        found = {found.index + (is_up ? step : 0), is_up ? start : found.start, is_up ? found.end : start};
        return is_up;
      };
      TWINRAY_UNROLL
      for (uint32_t half = side / 4; half > 0; half /= 2) {
        const bool is_up = goes_up(2 * half, rest.pairs[half] & 0xffff);
        TWINRAY_UNROLL
        for (uint32_t pair = 0; pair < half; ++pair)
          rest.pairs[pair] = is_up ? rest.pairs[pair + half] : rest.pairs[pair];
      }
      goes_up(1, rest.pairs[0] >> 16);
      return found;
    }

    TWINRAY_HD Interval at(uint32_t wanted) const {
      return find([&](uint32_t index, uint32_t /*start*/) { return index <= wanted; });
    }
#else
    TWINRAY_HD uint32_t half(uint32_t index) const {
      uint16_t bits = 0;
      memcpy(&bits, reinterpret_cast<const char*>(pairs) + index * sizeof bits, sizeof bits);
      return bits;
    }

    template <typename IsReached>
    TWINRAY_HD Interval find(IsReached is_reached) const {
      uint32_t index = 0;
      for (const uint32_t step : {side / 4, 1U}) {
        const auto reaches = [&](uint32_t next) { return static_cast<uint32_t>(is_reached(next, half(next))); };
        index += step * (reaches(index + step) + reaches(index + 2 * step) + reaches(index + 3 * step));
      }
      return at(index);
    }

    TWINRAY_HD Interval at(uint32_t wanted) const {
      const uint32_t next = (wanted + 1) % side;
      return {wanted, half(wanted) * min(wanted, 1U), half(next) * min(next, 1U) + (wanted + 1) / side * (1U << 16)};
    }
#endif

    /// Returns a position from 0 to `side`, which is kept off the edges of its interval.
    TWINRAY_HD float sample(float random) const {
      const float key = random * 0x1p16f;
      const auto whole = static_cast<uint32_t>(key);
      const Interval found = find([&](uint32_t /*index*/, uint32_t start) { return start <= whole; });
      return static_cast<float>(found.index) +
             clamp((key - static_cast<float>(found.start)) / found.width(), 0x1p-14f, 1 - 0x1p-14f);
    }
  };

  Cdf rows;
  Cdf columns[side];

  /// Completes the histogram once its CDFs have been written.
  void copy_row_widths() {
    for (uint32_t row = 0; row < side; ++row) columns[row].pairs[0] |= rows.at(row).end - rows.at(row).start;
  }

  /// The bin of a direction, or `none` if it is below the horizon.
  TWINRAY_HD static uint32_t bin_of(Vec3 direction) {
    if (!(direction.z > 0)) return none;
    const float scale = side / 2.0f / sum(abs(direction));
    const auto index = [&](float along) {
      return static_cast<uint32_t>(clamp(fma(along, scale, side / 2.0f), 0.0f, side - 1.0f));
    };
    return index(direction.x - direction.y) * side + index(direction.x + direction.y);
  }

  /// The density per solid angle of a unit vector.
  TWINRAY_HD float pdf(Vec3 direction) const {
    const uint32_t bin = bin_of(direction);
    if (bin == none) return 0;
    const float norm = sum(abs(direction));
    const Cdf row = columns[bin / side];
    return static_cast<float>(row.pairs[0] & 0xffff) * row.at(bin % side).width() * (0x1p-33f * bins) /
           (square(norm) * norm);
  }

  TWINRAY_HD Vec3 sample(Vec2 random) const {
    const float row = rows.sample(random.y);
    const float column = columns[static_cast<uint32_t>(row)].sample(random.x);
    const Vec2 point((column + row) * (1.0f / side) - 1, (column - row) * (1.0f / side));
    return normalize({point, 1 - abs(point.x) - abs(point.y)});
  }
};

inline constexpr uint32_t bsdf_classes = 4;

/// What a cell has learned for one BsdfClass. Light is per unit of albedo, and in the guide's unit.
struct alignas(16) GuideParams {
  float radiance;         ///< The mean radiance that leaves the surface.
  float survival_gain;    ///< A path's chance of going on, per unit of its weight in the image. It is 0 if not known.
  float guided_fraction;  ///< The probability of sampling the histogram and not the BSDF.

  /// A byte for each LightClass: the square root of the fraction of its shadow rays that arrive. It is the same for
  /// every class, and is here so that one load brings it too.
  uint32_t visibility;
};

struct GuideCell {
  DirectionHistogram histogram;
  GuideParams params[bsdf_classes];
};

inline constexpr uint32_t max_guide_cells = 1U << 14;

/// The children of the cell with the same index. An octant whose child is 0 belongs to the cell itself. The first six
/// cells are the roots, in the order of Side.
struct alignas(16) GuideNode {
  uint16_t children[8];
};

/// Where a point lies in the guide.
struct GuideLocation {
  static constexpr uint32_t max_depth = 15;

  uint32_t cell;
  uint32_t octant;
  uint32_t depth;

  /// A point outside the guide's cube counts as on its surface.
  TWINRAY_HD static GuideLocation of(const GuideView& guide, Vec3 position, Side side) {
    const Vec3 fraction = (position - guide.corner) * guide.inverse_side;
    const auto quantized = [](float along) {
      return along > 0 ? static_cast<uint32_t>(min(along * 0x1p16f, 65535.0f)) : 0;
    };
    const UVec3 point(quantized(fraction.x), quantized(fraction.y), quantized(fraction.z));
    for (GuideLocation at{side.index, 0, 0};; ++at.depth) {
      const UVec3 bits = point >> (max_depth - at.depth) & 1U;
      at.octant = bits.x | bits.y << 1 | bits.z << 2;
      const uint32_t child = guide.nodes[at.cell].children[at.octant];
      if (child == 0) return at;
      at.cell = child;
    }
  }
};

/// The guide at one vertex of a path. By default there is none, and every function leaves sampling as it is.
class VertexGuide {
 public:
  VertexGuide() = default;

  /// `normal` is on the viewer's side.
  TWINRAY_HD VertexGuide(const GuideView& guide, Vec3 position, Vec3 normal, BsdfClass bsdf_class)
      : side_(Side::of(normal)),
        cell_(&guide.cells[GuideLocation::of(guide, position, side_).cell]),
        params_(cell_->params[static_cast<uint32_t>(bsdf_class)]) {}

  TWINRAY_HD explicit operator bool() const { return cell_ != nullptr; }

  TWINRAY_HD const GuideParams& params() const { return params_; }
  TWINRAY_HD float guided_fraction() const { return params_.guided_fraction; }
  TWINRAY_HD float visibility(uint32_t light_class) const {
    return static_cast<float>(params_.visibility >> 8 * light_class & 255) * (1.0f / 255);
  }
  TWINRAY_HD Vec3 visibility() const { return {visibility(0), visibility(1), visibility(2)}; }

  TWINRAY_HD Vec3 sample(Vec2 random) const { return side_.to_world(cell_->histogram.sample(random)); }
  TWINRAY_HD float pdf(Vec3 direction) const { return cell_->histogram.pdf(side_.to_local(direction)); }

  /// The density of a direction in world space, when both the histogram and the BSDF may have chosen it.
  TWINRAY_HD float mixed_pdf(float bsdf_pdf, Vec3 direction) const {
    return guided_fraction() > 0 ? interpolate(bsdf_pdf, pdf(direction), guided_fraction()) : bsdf_pdf;
  }

  /// Turns a sample that has the BSDF's own pdf into one of the mixture.
  TWINRAY_HD void reweight(BsdfSample& sample, Vec3 direction) const {
    if (!(guided_fraction() > 0)) return;
    const float pdf = sample.pdf < infinity ? mixed_pdf(sample.pdf, direction) : infinity;
    sample.weight *= sample.pdf < infinity ? sample.pdf / pdf : 1 / (1 - guided_fraction());
    sample.pdf = pdf;
  }

 private:
  Side side_{0};
  const GuideCell* cell_ = nullptr;
  GuideParams params_{};
};

/// How much a unit of light matters to a pixel whose value is about `estimate`, both in the guide's unit. The eye sees
/// relative error, so this is 1 over the value, with a limit for the darkest pixels.
TWINRAY_HD float pixel_sensitivity(float estimate) { return 1 / sqrt(square(min(estimate, 1e3f)) + 0.1f); }

}  // namespace twinray::kernel
