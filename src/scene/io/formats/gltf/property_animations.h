#pragma once

#include <functional>
#include <map>

#include "scene/common/sampled_animation.h"
#include "scene/io/formats/gltf/animation_sampler.h"
#include "scene/io/formats/gltf/document.h"

namespace twinray::io::gltf {

/// The channels of KHR_animation_pointer that animate materials, lights, cameras and the visibility of nodes.
class PropertyAnimations {
 public:
  /// `playing` holds the indices of the animations that play.
  PropertyAnimations(const Document& document, std::span<const uint32_t> playing, Warnings& warnings);

  /// Whether any animation has a channel for the material, light, camera or node, even one that is not playing.
  bool can_animate(const Item& owner) const { return owner && tracks_.contains(owner.location().offset); }

  /// Samples what `read` makes of such an owner. Returns null if nothing plays on it.
  template <typename Value>
  SharedSamples<Value> sample(const Item& owner, const std::function<Value(const Item&)>& read) const {
    std::vector<typename SampledAnimation<Value>::Sample> samples;
    for (const float time : sample_times(owner)) {
      const Item::Overrides overrides = overrides_at(owner, time);
      samples.push_back({time, read(owner.with(&overrides))});
    }
    return samples.empty() ? nullptr : std::make_shared<SampledAnimation<Value>>(std::move(samples), read(owner));
  }

 private:
  struct Track {
    Item::Overrides::key_type property;
    AnimationSampler sampler;
  };

  std::vector<float> sample_times(const Item& owner) const;
  Item::Overrides overrides_at(const Item& owner, float time) const;

  std::map<size_t, std::vector<Track>> tracks_;  ///< By the owner's offset in the file.
  mutable size_t samples_ = 0;
};

}  // namespace twinray::io::gltf
