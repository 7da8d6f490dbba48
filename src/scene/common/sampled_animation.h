#pragma once

#include <algorithm>
#include <functional>
#include <glm/common.hpp>
#include <span>
#include <variant>
#include <vector>

#include "base/field.h"
#include "scene/common/animation.h"

namespace twinray {

namespace detail {

template <typename Value>
using Samples = std::span<const Value* const>;

/// Two successive samples, and the weight of the second.
struct SampleBlend {
  size_t before, after;
  float fraction;
};

template <typename Value>
void animate(Value& present, Samples<Value> samples, const SampleBlend& blend);

template <typename Part, typename Value>
void animate_part(Part& present, Samples<Value> samples, const SampleBlend& blend, const auto& part_of) {
  std::vector<const Part*> parts(samples.size());
  std::ranges::transform(samples, parts.begin(), [&](const Value* sample) { return &std::invoke(part_of, *sample); });
  animate<Part>(present, parts, blend);
}

/// Sets those parts of a value that differ among its samples. Numbers are interpolated, and all else changes in steps.
template <typename Value>
void animate(Value& present, Samples<Value> samples, const SampleBlend& blend) {
  const auto all = [&](const auto& test) {
    return std::ranges::all_of(samples, [&](const Value* each) { return test(*each); });
  };
  if (all([&](const Value& each) { return each == *samples.front(); })) return;

  const Value& before = *samples[blend.before];
  const Value& after = *samples[blend.after];
  if constexpr (std::is_same_v<Value, float> || std::is_same_v<Value, Vec2> || std::is_same_v<Value, Vec3>) {
    present = glm::clamp(before + (after - before) * blend.fraction, glm::min(before, after), glm::max(before, after));
  } else if constexpr (is_optional<Value>) {
    if (!all([](const Value& each) { return each.has_value(); })) {
      present = before;
    } else if (present) {
      animate_part(*present, samples, blend, [](const Value& each) -> const auto& { return *each; });
    }
  } else if constexpr (requires { present.valueless_by_exception(); }) {
    std::visit(
        [&]<typename Kind>(Kind& kind) {
          if (all([](const Value& each) { return std::holds_alternative<Kind>(each); }))
            animate_part(kind, samples, blend, [](const Value& each) -> const Kind& { return std::get<Kind>(each); });
        },
        present);
  } else if constexpr (requires { present.texture; }) {
    animate_part(present.value, samples, blend, &Value::value);
    animate_part(present.texture, samples, blend, &Value::texture);
  } else if constexpr (HasFields<Value>) {
    for_each_field(present, [&](const auto& field, auto& value) { animate_part(value, samples, blend, field.member); });
    if constexpr (requires { present.bsdf_params; })
      animate_part(present.bsdf_params, samples, blend, &Value::bsdf_params);
  } else {
    present = before;
  }
}

}  // namespace detail

/// An animation that is given by whole values at a number of times. It sets only the fields that differ among those, so
/// edits of the others last.
template <typename Value>
class SampledAnimation final : public Animation<Value> {
 public:
  struct Sample {
    float time;
    Value value;
  };

  /// There must be at least one sample, and their times must ascend. `rest` is the value while nothing plays.
  SampledAnimation(std::vector<Sample> samples, Value rest) : samples_(std::move(samples)), rest_(std::move(rest)) {}

  /// The value is that at the frame's own time, and so has no motion blur.
  Value at(Moment moment, const Value& present) const override {
    const auto later =
        static_cast<size_t>(std::ranges::upper_bound(samples_, moment.of_image, {}, &Sample::time) - samples_.begin());
    detail::SampleBlend blend{max<size_t>(later, 1) - 1, min(later, samples_.size() - 1), 0};
    if (const double start = samples_[blend.before].time; blend.before != blend.after)
      blend.fraction = static_cast<float>((moment.of_image - start) / (samples_[blend.after].time - start));

    std::vector<const Value*> values;
    values.reserve(samples_.size() + 1);
    for (const Sample& sample : samples_) values.push_back(&sample.value);
    values.push_back(&rest_);
    Value result = present;
    detail::animate<Value>(result, values, blend);
    return result;
  }

  double end() const override { return samples_.back().time; }

  /// Returns the animation with a change made to all of its values.
  std::shared_ptr<const SampledAnimation> changed(const std::function<void(Value&)>& change) const {
    std::vector<Sample> samples = samples_;
    Value rest = rest_;
    for (Sample& sample : samples) change(sample.value);
    change(rest);
    return std::make_shared<SampledAnimation>(std::move(samples), std::move(rest));
  }

 private:
  std::vector<Sample> samples_;
  Value rest_;
};

}  // namespace twinray
