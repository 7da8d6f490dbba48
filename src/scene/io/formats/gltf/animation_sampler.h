#pragma once

#include <map>

#include "scene/common/animation.h"
#include "scene/io/formats/gltf/document.h"

namespace twinray::io::gltf {

/// A glTF animation sampler: key times and values, and how to interpolate them. It holds no reference to its file.
class AnimationSampler {
 public:
  using Floats = std::shared_ptr<const std::vector<float>>;

  /// Decoded accessors, by index. Many samplers share their times, and they may share their values too.
  using Cache = std::map<uint32_t, Floats>;

  /// Reads a sampler whose values have `width` components, or any number of them if that is 0. Four components are a
  /// rotation.
  AnimationSampler(const Item& sampler, size_t width, const Document& document, Cache& cache);

  std::vector<float> at(Moment moment) const;
  std::span<const float> times() const { return *times_; }
  bool has_steps() const { return method_ == Method::step; }
  double end() const { return is_finite(times_->back()) ? times_->back() : 0; }

 private:
  enum class Method : uint8_t { step, linear, slerp, spline };

  /// Returns how many values each key has. In a spline, one tangent comes before each value and another after it.
  size_t parts_per_key() const { return method_ == Method::spline ? 3 : 1; }

  Floats times_, keys_;
  size_t width_;
  Method method_;
};

}  // namespace twinray::io::gltf
