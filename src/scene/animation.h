#pragma once

#include <memory>

namespace twinray {

/// How a value changes with time. It never changes itself, so copies of a scene share it across threads.
template <typename Value>
class Animation {
 public:
  Animation() = default;
  Animation(const Animation&) = delete;
  Animation& operator=(const Animation&) = delete;
  virtual ~Animation() = default;

  /// Whatever is not animated is taken from `present`, and nothing else is.
  virtual Value at(double seconds, const Value& present) const = 0;

  /// The time of its last change.
  virtual double end() const = 0;
};

template <typename Value>
using SharedAnimation = std::shared_ptr<const Animation<Value>>;

/// The time during which an image is exposed, in seconds.
struct Shutter {
  double opens = 0;
  double closes = 0;

  bool blurs() const { return closes > opens; }
  double at(double fraction) const { return opens + (closes - opens) * fraction; }

  bool operator==(const Shutter&) const = default;
};

}  // namespace twinray
