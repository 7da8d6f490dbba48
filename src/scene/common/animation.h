#pragma once

#include <memory>

namespace twinray {

/// The time at which an animation is evaluated, while the shutter is open. A value that changes in a step keeps the
/// value that it has at the frame's own time; otherwise a camera cut would give a double exposure.
struct Moment {
  Moment(double time) : seconds(time), of_image(time) {}  // NOLINT(google-explicit-constructor)
  Moment(double time, double image_time) : seconds(time), of_image(image_time) {}

  double seconds;
  double of_image;  ///< The frame's own time, which is the middle of the shutter interval.
};

/// Describes how a value changes with time. It is immutable, so copies of a scene share it across threads.
template <typename Value>
class Animation {
 public:
  Animation() = default;
  Animation(const Animation&) = delete;
  Animation& operator=(const Animation&) = delete;
  virtual ~Animation() = default;

  /// Returns the value at a time. Only the parts that are not animated are taken from `present`.
  virtual Value at(Moment moment, const Value& present) const = 0;

  /// Returns the rest pose: the value that the file gives while no animation plays.
  virtual Value at_rest(const Value& present) const { return present; }

  /// The time of the animation's last change, in seconds.
  virtual double end() const = 0;
};

template <typename Value>
using SharedAnimation = std::shared_ptr<const Animation<Value>>;

template <typename Value>
class SampledAnimation;

template <typename Value>
using SharedSamples = std::shared_ptr<const SampledAnimation<Value>>;

/// The interval during which the shutter is open, in seconds.
struct Shutter {
  double middle = 0;
  double duration = 0;

  bool blurs() const { return duration > 0; }
  /// Returns the time at a fraction of the interval, from 0 at its opening to 1 at its closing.
  Moment at(double fraction) const { return {middle + duration * (fraction - 0.5), middle}; }

  bool operator==(const Shutter&) const = default;
};

}  // namespace twinray
