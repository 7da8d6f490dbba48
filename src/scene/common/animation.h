#pragma once

#include <memory>

namespace twinray {

/// A time within the exposure of an image. What jumps keeps the value that it has at the image's own time, or a cut
/// would be a double exposure.
struct Moment {
  Moment(double time) : seconds(time), of_image(time) {}  // NOLINT(google-explicit-constructor)
  Moment(double time, double image_time) : seconds(time), of_image(image_time) {}

  double seconds;
  double of_image;
};

/// How a value changes with time. It never changes itself, so copies of a scene share it across threads.
template <typename Value>
class Animation {
 public:
  Animation() = default;
  Animation(const Animation&) = delete;
  Animation& operator=(const Animation&) = delete;
  virtual ~Animation() = default;

  /// Whatever is not animated is taken from `present`, and nothing else is.
  virtual Value at(Moment moment, const Value& present) const = 0;

  /// The value that its file gives while nothing plays.
  virtual Value at_rest(const Value& present) const { return present; }

  /// The time of its last change.
  virtual double end() const = 0;
};

template <typename Value>
using SharedAnimation = std::shared_ptr<const Animation<Value>>;

/// The time during which an image is exposed, in seconds.
struct Shutter {
  double middle = 0;
  double duration = 0;

  bool blurs() const { return duration > 0; }
  Moment at(double fraction) const { return {middle + duration * (fraction - 0.5), middle}; }

  bool operator==(const Shutter&) const = default;
};

}  // namespace twinray
