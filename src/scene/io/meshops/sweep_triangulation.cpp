#include "scene/io/meshops/sweep_triangulation.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

// A line sweeps upwards. Each interval of it that lies inside the polygon is the open end of a monotone piece, whose
// triangles are cut off as soon as they can be (de Berg et al., "Computational Geometry", chapter 3).

namespace twinray::io {
namespace {

class Sweep {
 public:
  explicit Sweep(std::span<const glm::dvec2> points) : points_(points), previous_(points.size()), next_(points.size()) {
    const auto size = static_cast<uint32_t>(points.size());
    for (uint32_t index = 0; index < size; ++index) {
      if (points[index] != points[(index + 1) % size]) {
        order_.push_back(index);
      } else {  // A repeated corner gives a triangle with no area.
        triangles.emplace_back(index, (index + 1) % size, (index + 2) % size);
      }
    }
    for (size_t index = 0; index < order_.size(); ++index) {
      next_[order_[index]] = order_[(index + 1) % order_.size()];
      previous_[next_[order_[index]]] = order_[index];
    }
  }

  bool run() {
    std::ranges::stable_sort(order_, [&](uint32_t a, uint32_t b) { return is_below(a, b); });
    std::vector<std::optional<Intervals::iterator>> by_top(points_.size());
    const auto open = [&](uint32_t corner, Chain chain) {
      by_top[previous_[corner]] = intervals_.emplace(Edge{corner, previous_[corner]}, Interval{std::move(chain)});
    };
    return std::ranges::all_of(order_, [&](uint32_t corner) {
      // Left edges run downwards, so one ends here if the next corner is below, and starts if the previous is above.
      const bool ends_left_edge = is_below(next_[corner], corner);
      const bool starts_left_edge = is_below(corner, previous_[corner]);
      const bool is_convex = turn(previous_[corner], corner, next_[corner]) > 0;
      std::optional<Chain> to_the_right;
      if (ends_left_edge) {
        if (!by_top[corner]) return false;
        to_the_right = add_on_side((*by_top[corner])->second, corner, Side::left);
        intervals_.erase(*by_top[corner]);
      }
      if (starts_left_edge && (ends_left_edge || is_convex)) {
        open(corner, to_the_right.value_or(Chain{{corner}}));
      } else if (ends_left_edge && is_convex) {
        close(*to_the_right);
      } else {
        const auto after = intervals_.lower_bound(corner);
        if (after == intervals_.begin()) return false;
        Interval& around = std::prev(after)->second;
        if (starts_left_edge) {
          open(corner, split(around, corner));
        } else {
          around.chain = add_on_side(around, corner, Side::right);
          around.merged = std::move(to_the_right);
        }
      }
      return true;
    });
  }

  double turn(uint32_t a, uint32_t b, uint32_t c) const {
    const glm::dvec2 to_b = points_[b] - points_[a];
    const glm::dvec2 to_c = points_[c] - points_[a];
    return to_b.x * to_c.y - to_b.y * to_c.x;
  }

  std::vector<UVec3> triangles;

 private:
  enum class Side : uint8_t { left, right };

  /// The corners of a monotone piece that still await triangles. All but the first are on one side.
  struct Chain {
    std::vector<uint32_t> corners;
    Side side = Side::left;
  };

  struct Interval {
    Chain chain;
    /// The piece to the right of `chain`, kept from the corner where the two met until the next corner.
    std::optional<Chain> merged;
  };

  struct Edge {
    uint32_t bottom, top;
  };

  /// Orders the edges that the line crosses, and corners among them.
  struct IsLeftOf {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
    const Sweep* sweep;

    bool operator()(Edge edge, uint32_t corner) const { return sweep->turn(edge.bottom, edge.top, corner) < 0; }

    bool operator()(Edge a, Edge b) const {
      const bool is_a_older = !sweep->is_below(b.bottom, a.bottom);
      const auto [older, newer] = is_a_older ? std::pair(a, b) : std::pair(b, a);
      double side = sweep->turn(older.bottom, older.top, newer.bottom);
      if (side == 0) side = sweep->turn(older.bottom, older.top, newer.top);
      return is_a_older ? side < 0 : side > 0;
    }
  };
  using Intervals = std::multimap<Edge, Interval, IsLeftOf>;

  bool is_below(uint32_t a, uint32_t b) const {
    return std::pair(points_[a].y, points_[a].x) < std::pair(points_[b].y, points_[b].x);
  }

  /// Appends a triangle. Its corners are put in the outline's own order, which keeps the winding.
  void emit(uint32_t a, uint32_t b, uint32_t c) {
    std::array corners{a, b, c};
    std::ranges::sort(corners);
    triangles.emplace_back(corners[0], corners[1], corners[2]);
  }

  void extend(Chain& chain, uint32_t corner, Side side) {
    std::vector<uint32_t>& corners = chain.corners;
    if (side != chain.side) {
      for (size_t index = 1; index < corners.size(); ++index) emit(corners[index - 1], corners[index], corner);
      corners = {corners.back()};
    }
    for (; corners.size() > 1; corners.pop_back()) {
      const double bend = turn(corners.end()[-2], corners.back(), corner);
      if (!(side == Side::right ? bend > 0 : bend < 0)) break;
      emit(corners.end()[-2], corners.back(), corner);
    }
    corners.push_back(corner);
    chain.side = side;
  }

  /// Triangulates what is left of a chain whose last corner is the top of its piece.
  void close(const Chain& chain) {
    const std::vector<uint32_t>& corners = chain.corners;
    for (size_t index = 1; index + 1 < corners.size(); ++index)
      emit(corners[index - 1], corners[index], corners.back());
  }

  /// Adds a corner on one side of an interval, and returns the one piece that then remains.
  Chain add_on_side(Interval& interval, uint32_t corner, Side side) {
    if (interval.merged) {
      Chain& nearer = side == Side::left ? interval.chain : *interval.merged;
      extend(nearer, corner, side);
      close(nearer);
      if (side == Side::left) interval.chain = std::move(*interval.merged);
      interval.merged.reset();
    }
    extend(interval.chain, corner, side);
    return std::move(interval.chain);
  }

  /// Joins a corner in the middle of an interval to the last corner before it, and returns the piece to its right.
  Chain split(Interval& interval, uint32_t corner) {
    Chain right = std::exchange(interval.merged, {}).value_or(Chain{});
    if (right.corners.empty()) {
      right.corners = {interval.chain.corners.back()};
      if (interval.chain.side == Side::left) std::swap(right, interval.chain);
    }
    extend(interval.chain, corner, Side::right);
    extend(right, corner, Side::left);
    return right;
  }

  std::span<const glm::dvec2> points_;
  std::vector<uint32_t> previous_, next_, order_;
  Intervals intervals_{IsLeftOf{this}};
};

}  // namespace

bool triangulate_by_sweep(std::span<const glm::dvec2> corners, std::vector<UVec3>& triangles) {
  Sweep sweep(corners);
  if (!sweep.run() || sweep.triangles.size() + 2 != corners.size()) return false;
  double area = 0;
  double covered = 0;
  for (uint32_t index = 2; index < corners.size(); ++index) area += sweep.turn(0, index - 1, index);
  for (const UVec3 triangle : sweep.triangles) covered += abs(sweep.turn(triangle.x, triangle.y, triangle.z));
  if (!(abs(covered - area) <= 1e-6 * area)) return false;
  triangles.insert(triangles.end(), sweep.triangles.begin(), sweep.triangles.end());
  return true;
}

}  // namespace twinray::io
