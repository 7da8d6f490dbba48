#include "scene/io/formats/gltf/animation_sampler.h"

#include <algorithm>

#include "scene/io/formats/gltf/accessor.h"

namespace twinray::io::gltf {
namespace {

/// Returns the weights of two quaternions at a point on the shorter arc between them. The result needs normalising.
Vec2 slerp_weights(Vec4 from, Vec4 to, float fraction) {
  const float cosine = glm::dot(from, to);
  const Vec2 signs(1, cosine < 0 ? -1 : 1);
  if (!(abs(cosine) < 0.9999f)) return Vec2(1 - fraction, fraction) * signs;
  const float turns = portable::acos(abs(cosine)) / (2 * pi);
  return Vec2(portable::sin_cos_turns((1 - fraction) * turns).sine, portable::sin_cos_turns(fraction * turns).sine) *
         signs;
}

}  // namespace

AnimationSampler::AnimationSampler(const Item& sampler, size_t width, const Document& document, Cache& cache)
    : width_(width) {
  const auto read = [&](const json::Entry& reference, const Range& widths) {
    Floats& floats = cache[document.accessors.index_of(reference)];
    if (!floats) floats = std::make_shared<std::vector<float>>(read_accessor(document, reference, widths).values);
    return floats;
  };
  times_ = read(sampler.require("input"), {1, 1});
  keys_ = read(sampler.require("output"), {1, 4});
  const std::string method = sampler.text("interpolation", "LINEAR");
  method_ = width == 4 ? Method::slerp : Method::linear;
  if (method == "STEP") method_ = Method::step;
  if (method == "CUBICSPLINE") method_ = Method::spline;

  const size_t parts = times_->size() * parts_per_key();
  if (width == 0 && parts > 0) width_ = keys_->size() / parts;
  if (parts == 0 || keys_->size() != parts * width_)
    sampler.location().fail("the animation's output does not have a value for each of its times");
}

std::vector<float> AnimationSampler::at(Moment moment) const {
  const double seconds = method_ == Method::step ? moment.of_image : moment.seconds;
  const std::vector<float>& times = *times_;
  const auto later = static_cast<size_t>(std::ranges::upper_bound(times, seconds) - times.begin());
  const size_t before = max<size_t>(later, 1) - 1;
  const size_t after = min(later, times.size() - 1);
  const float span = times[after] - times[before];
  const float t = before == after || method_ == Method::step ? 0 : static_cast<float>(seconds - times[before]) / span;
  const auto key = [&](size_t index, size_t part) {
    return std::span(*keys_).subspan((index * parts_per_key() + part) * width_, width_);
  };

  std::vector<float> value(width_);
  const auto add = [&](std::span<const float> numbers, float weight) {
    for (size_t i = 0; i < width_; ++i) value[i] += numbers[i] * weight;
  };
  if (method_ == Method::spline) {
    add(key(before, 1), (2 * t - 3) * t * t + 1);
    add(key(before, 2), span * t * square(t - 1));
    add(key(after, 1), (3 - 2 * t) * t * t);
    add(key(after, 0), span * t * t * (t - 1));
    return value;
  }
  const auto quaternion = [&](size_t index) {
    return Vec4(key(index, 0)[0], key(index, 0)[1], key(index, 0)[2], key(index, 0)[3]);
  };
  const Vec2 weights =
      method_ == Method::slerp ? slerp_weights(quaternion(before), quaternion(after), t) : Vec2(1 - t, t);
  add(key(before, 0), weights.x);
  add(key(after, 0), weights.y);
  return value;
}

}  // namespace twinray::io::gltf
