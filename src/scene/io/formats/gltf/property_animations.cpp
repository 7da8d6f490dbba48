#include "scene/io/formats/gltf/property_animations.h"

#include <fmt/format.h>

#include <cmath>
#include <regex>

#include "scene/io/common/warnings.h"
#include "scene/io/formats/gltf/rig.h"

namespace twinray::io::gltf {
namespace {

constexpr size_t max_property_samples = 1 << 18;

struct PropertyTarget {
  Item owner, holder;
  std::string key;
};

std::optional<PropertyTarget> property_at(const std::string& pointer, const Document& document) {
  static const std::regex form("/(materials|cameras|nodes|extensions/KHR_lights_punctual/lights)/([0-9]{1,9})/(.+)");
  std::smatch parts;
  if (pointer.size() > 256 || !std::regex_match(pointer, parts, form)) return std::nullopt;
  const Table& table = parts[1] == "materials" ? document.materials
                       : parts[1] == "cameras" ? document.cameras
                       : parts[1] == "nodes"   ? document.nodes
                                               : document.lights;
  const size_t index = std::stoul(parts[2]);
  if (index >= table.size() || (parts[1] == "nodes" && parts[3] != "extensions/KHR_node_visibility/visible"))
    return std::nullopt;

  PropertyTarget target{table[index], table[index], parts[3]};
  for (size_t slash = target.key.find('/'); slash != std::string::npos; slash = target.key.find('/')) {
    const auto inner = target.holder.find(target.key.substr(0, slash));
    if (!inner || !inner->is_object()) return std::nullopt;
    target.holder = Item(*inner);
    target.key.erase(0, slash + 1);
  }
  return target;
}

}  // namespace

PropertyAnimations::PropertyAnimations(const Document& document, std::span<const uint32_t> playing,
                                       Warnings& warnings) {
  AnimationSampler::Cache cache;
  for (uint32_t index = 0; index < document.animations.size(); ++index) {
    const Item& animation = document.animations[index];
    const Table samplers(animation, "samplers", "sampler");
    const bool plays = std::ranges::count(playing, index) > 0;
    for (const Item& channel : animation.items("channels")) {
      if (node_target_of(channel)) continue;
      const std::optional<PropertyTarget> target = property_at(pointer_of(channel), document);
      if (!target) {
        if (plays) warnings.add(channel.location(), "animation channels whose target is unknown or absent are ignored");
        continue;
      }
      std::vector<Track>& tracks = tracks_[target->owner.location().offset];
      if (plays) {
        tracks.push_back({{target->holder.location().offset, target->key},
                          {samplers[channel.require("sampler")], 0, document, cache}});
      }
    }
  }
}

/// Our values are not linear in the file's, so there are samples between its keys too.
std::vector<float> PropertyAnimations::sample_times(const Item& owner) const {
  if (!can_animate(owner)) return {};
  std::vector<float> times;
  for (const auto& [property, sampler] : tracks_.at(owner.location().offset)) {
    float earlier = sampler.times().front();
    for (const float time : sampler.times()) {
      if (!is_finite(time)) owner.location().fail("the times of its animation must be finite");
      const int pieces = sampler.has_steps() ? 1 : static_cast<int>(clamp(30 * (time - earlier), 1.0f, 32.0f));
      for (int piece = 1; piece < pieces; ++piece)
        times.push_back(earlier + (time - earlier) * static_cast<float>(piece) / static_cast<float>(pieces));
      if (sampler.has_steps()) times.push_back(std::nextafter(time, -infinity));
      times.push_back(earlier = time);
      if (samples_ + times.size() > max_property_samples)
        owner.location().fail(
            fmt::format("the animated properties are over the limit of {} samples", max_property_samples));
    }
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  samples_ += times.size();
  return times;
}

Item::Overrides PropertyAnimations::overrides_at(const Item& owner, float time) const {
  Item::Overrides overrides;
  for (const auto& [property, sampler] : tracks_.at(owner.location().offset)) overrides[property] = sampler.at(time);
  return overrides;
}

}  // namespace twinray::io::gltf
