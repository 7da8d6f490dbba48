#pragma once

#include <map>

#include "scene/common/animation.h"
#include "scene/io/formats/gltf/document.h"

namespace twinray::io::gltf {

/// An animation sampler, which needs its file no more.
class Curve {
 public:
  using Floats = std::shared_ptr<const std::vector<float>>;

  /// By accessor. Many samplers share their times, and nothing keeps them from sharing their values.
  using Cache = std::map<uint32_t, Floats>;

  /// Its values have `width` numbers, or for 0 any number of them. Four are a rotation.
  Curve(const Item& sampler, size_t width, const Document& document, Cache& cache);

  std::vector<float> at(Moment moment) const;
  double end() const { return is_finite(times_->back()) ? times_->back() : 0; }

 private:
  enum class Method : uint8_t { step, linear, arc, spline };

  /// A tangent comes before each value of a spline, and another after it.
  size_t parts_per_key() const { return method_ == Method::spline ? 3 : 1; }

  Floats times_, keys_;
  size_t width_;
  Method method_;
};

}  // namespace twinray::io::gltf
