#include "render/bvh/split.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <array>

namespace twinray::bvh {
namespace {

/// Adds every reference to a copy of the empty `summary`, on several threads if there are many. Summaries hold only
/// counts, minima and maxima, so the grouping has no effect.
template <typename Summary>
void gather(std::span<const Reference> references, Summary& summary) {
  constexpr size_t grain = 16384;
  const auto add_all = [](std::span<const Reference> some, Summary& part) {
    for (const Reference& reference : some) part.add(reference);
  };
  if (references.size() < 4 * grain) {
    add_all(references, summary);
    return;
  }
  summary = tbb::parallel_reduce(
      tbb::blocked_range<size_t>(0, references.size(), grain), summary,
      [&](const auto& range, Summary part) {
        add_all(references.subspan(range.begin(), range.size()), part);
        return part;
      },
      [](Summary left, const Summary& right) {
        left.merge(right);
        return left;
      });
}

/// The box around the doubled centres.
struct Centers {
  PackedBox box;

  void add(const Reference& reference) { box.extend({reference.doubled_center(), reference.doubled_center()}); }
  void merge(const Centers& other) { box.extend(other.box); }
};

struct Plane {
  int axis = 0;
  int first_right_bin = 0;  ///< 0 if no plane divides the references.
  float cost = infinity;
};

/// References sorted by their centres into even bins along each axis.
template <int count>
class Bins {
 public:
  explicit Bins(const PackedBox& centers) : start_(centers.lower) {
    const Lanes size = centers.upper - centers.lower;
    for (int axis = 0; axis < 3; ++axis) scale_[axis] = size[axis] > 0x1p-100f ? count * 0.9999f / size[axis] : 0;
  }

  IntegerLanes bins_of(const Reference& reference) const {
    return __builtin_convertvector((reference.doubled_center() - start_) * scale_, IntegerLanes);
  }

  void add(const Reference& reference) {
    const IntegerLanes bins = bins_of(reference);
    for (int axis = 0; axis < 3; ++axis) {
      boxes_[axis][bins[axis]].extend(reference);
      ++sizes_[axis][bins[axis]];
    }
  }

  void merge(const Bins& other) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int bin = 0; bin < count; ++bin) {
        boxes_[axis][bin].extend(other.boxes_[axis][bin]);
        sizes_[axis][bin] += other.sizes_[axis][bin];
      }
    }
  }

  /// The first and last bins of an axis with any extent are never empty, so neither side of a plane is.
  Plane best_plane() const {
    Plane best;
    for (int axis = 0; axis < 3; ++axis) {
      if (scale_[axis] == 0) continue;
      Sweep from_right;
      std::array<float, count> right_costs{};
      for (int bin = count - 1; bin > 0; --bin) right_costs[bin] = from_right.add(boxes_[axis][bin], sizes_[axis][bin]);
      Sweep from_left;
      for (int bin = 1; bin < count; ++bin) {
        const float cost = from_left.add(boxes_[axis][bin - 1], sizes_[axis][bin - 1]) + right_costs[bin];
        if (cost < best.cost) best = {axis, bin, cost};
      }
    }
    return best;
  }

 private:
  struct Sweep {
    PackedBox box;
    uint32_t size = 0;

    /// Returns the cost of all that has been added.
    float add(const PackedBox& bin_box, uint32_t bin_size) {
      box.extend(bin_box);
      size += bin_size;
      return box.half_area() * static_cast<float>(size);
    }
  };

  Lanes start_;
  Lanes scale_{};
  std::array<std::array<PackedBox, count>, 3> boxes_;
  std::array<std::array<uint32_t, count>, 3> sizes_{};
};

template <int count>
size_t split_with_bins(std::span<Reference> references) {
  Centers centers;
  gather(references, centers);
  Bins<count> bins(centers.box);
  gather(references, bins);
  const Plane plane = bins.best_plane();
  if (plane.first_right_bin == 0) return references.size() / 2;

  const auto is_left = [&](const Reference& reference) {
    return bins.bins_of(reference)[plane.axis] < plane.first_right_bin;
  };
  return std::partition(references.begin(), references.end(), is_left) - references.begin();
}

}  // namespace

size_t split_by_area(std::span<Reference> references) {
  if (references.size() == 2) return 1;
  if (references.size() <= 6) return split_with_bins<4>(references);
  if (references.size() <= 48) return split_with_bins<8>(references);
  return split_with_bins<32>(references);
}

size_t split_in_half(std::span<Reference> references) {
  Centers centers;
  gather(references, centers);
  const Vec3 size = centers.box.bounds().size();
  const int axis = size.x > max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
  std::ranges::nth_element(references, references.begin() + std::ssize(references) / 2, {},
                           [&](const Reference& reference) { return float{reference.doubled_center()[axis]}; });
  return references.size() / 2;
}

}  // namespace twinray::bvh
