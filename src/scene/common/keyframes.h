#pragma once

#include <array>
#include <map>
#include <span>
#include <variant>
#include <vector>

#include "base/field.h"
#include "scene/common/animation.h"

namespace twinray {

/// How a value moves between two keyframes. `smooth` eases in and out, and never overshoots a keyframe.
enum class Interpolation : uint8_t { linear, smooth, step };

constexpr std::array<std::string_view, 3> names_of(Interpolation /*tag*/) { return {"linear", "smooth", "step"}; }

/// The types of the fields that keyframes can set.
template <typename Value>
concept Keyable = std::is_same_v<Value, float> || std::is_same_v<Value, std::optional<float>> ||
                  std::is_same_v<Value, Vec3> || std::is_same_v<Value, std::optional<Vec3>>;

template <Keyable Value>
inline constexpr bool is_one_number = std::is_constructible_v<std::optional<float>, Value>;

struct Keyframe {
  float time = 0;
  Interpolation interpolation{};  ///< Applies from this keyframe to the next.
  /// The values by field name. A scalar is repeated in all three components.
  std::map<std::string, Vec3, std::less<>> values;

  bool operator==(const Keyframe&) const = default;
};

/// Animation curves, one for each field. A curve runs through the keyframes that name its field, and is constant before
/// the first of them and after the last.
class Curves {
 public:
  /// Throws InputError unless the times rise.
  explicit Curves(std::vector<Keyframe> keyframes);

  std::span<const Keyframe> keyframes() const { return keyframes_; }

  /// Evaluates a field's curve. Returns nothing if no keyframe names the field.
  std::optional<Vec3> value_at(std::string_view field, Moment moment) const;

  /// Sets each field that has a curve to its value at the given time.
  template <HasFields Parameters>
  void apply(Moment moment, Parameters& parameters) const {
    for_each_field(parameters, [&]<typename Value>(const auto& field, Value& value) {
      if constexpr (Keyable<Value>) {
        const std::optional<Vec3> keyed = value_at(field.name, moment);
        if (!keyed) return;
        if constexpr (is_one_number<Value>) {
          value = keyed->x;
        } else {
          value = *keyed;
        }
      }
    });
  }

  /// Applies the curves to the variant's current alternative, unless that has no fields.
  template <typename... Kinds>
  void apply(Moment moment, std::variant<Kinds...>& any) const {
    std::visit(
        [&]<typename Kind>(Kind& kind) {
          if constexpr (HasFields<Kind>) this->apply(moment, kind);
        },
        any);
  }

  struct Knot {
    double time;
    DVec3 value;
    Interpolation interpolation;
  };

 private:
  std::vector<Keyframe> keyframes_;
  std::map<std::string, std::vector<Knot>, std::less<>> knots_;
};

/// The kind of animation that scene.json holds.
template <typename Value>
class Keyframes final : public Animation<Value>, public Curves {
 public:
  using Curves::Curves;

  Value at(Moment moment, const Value& present) const override {
    Value value = present;
    apply(moment, value);
    return value;
  }

  double end() const override { return keyframes().empty() ? 0 : keyframes().back().time; }
};

/// Returns the animation's curves, or null if it is not a Keyframes animation.
template <typename Value>
const Curves* curves_of(const SharedAnimation<Value>& animation) {
  return dynamic_cast<const Keyframes<Value>*>(animation.get());
}

}  // namespace twinray
