#include "scene/common/keyframes.h"

#include <algorithm>

#include "base/error.h"

namespace twinray {
namespace {

/// Returns the curve's slope at a knot: a weighted harmonic mean of the slopes on either side, which keeps the curve
/// monotonic between knots (Fritsch and Butland, 1984). It is 0 at the ends and at local extrema.
DVec3 slope_at(std::span<const Curves::Knot> knots, size_t index) {
  if (index == 0 || index + 1 == knots.size()) return DVec3(0);
  const double before = knots[index].time - knots[index - 1].time;
  const double after = knots[index + 1].time - knots[index].time;
  const DVec3 slope_before = (knots[index].value - knots[index - 1].value) / before;
  const DVec3 slope_after = (knots[index + 1].value - knots[index].value) / after;
  DVec3 slope(0);
  for (int axis = 0; axis < 3; ++axis) {
    if (slope_before[axis] * slope_after[axis] > 0) {
      slope[axis] =
          3 * (before + after) / ((before + 2 * after) / slope_before[axis] + (2 * before + after) / slope_after[axis]);
    }
  }
  return slope;
}

}  // namespace

Curves::Curves(std::vector<Keyframe> keyframes) : keyframes_(std::move(keyframes)) {
  const auto is_not_before = [](float time, float next) { return !(time < next); };
  if (std::ranges::adjacent_find(keyframes_, is_not_before, &Keyframe::time) != keyframes_.end())
    throw InputError("the times of keyframes must rise");
  for (const auto& [time, interpolation, values] : keyframes_) {
    for (const auto& [field, value] : values) knots_[field].push_back({time, value, interpolation});
  }
}

std::optional<Vec3> Curves::value_at(std::string_view field, Moment moment) const {
  const auto found = knots_.find(field);
  if (found == knots_.end()) return std::nullopt;
  const std::span knots = found->second;
  const auto first_after = [&](double seconds) {
    return static_cast<size_t>(std::ranges::upper_bound(knots, seconds, {}, &Knot::time) - knots.begin());
  };
  const auto is_jump = [&](size_t index) { return index > 0 && knots[index - 1].interpolation == Interpolation::step; };
  const size_t later = first_after(moment.seconds);
  const size_t after_image = first_after(moment.of_image);
  for (size_t passed = after_image; passed < later; ++passed) {
    if (is_jump(passed)) return knots[passed - 1].value;
  }
  for (size_t passed = after_image; passed-- > later;) {
    if (is_jump(passed)) return knots[passed].value;
  }

  if (later == 0) return knots.front().value;
  const Knot& from = knots[later - 1];
  if (later == knots.size() || from.interpolation == Interpolation::step) return from.value;

  const double span = knots[later].time - from.time;
  const double t = (moment.seconds - from.time) / span;
  const DVec3 change = knots[later].value - from.value;
  if (from.interpolation == Interpolation::linear) return from.value + change * t;
  const DVec3 tangent_term = slope_at(knots, later - 1) * (1 - t) - slope_at(knots, later) * t;
  return from.value + change * ((3 - 2 * t) * t * t) + tangent_term * (span * t * (1 - t));
}

}  // namespace twinray
