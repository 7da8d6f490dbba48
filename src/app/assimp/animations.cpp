#include "app/assimp/animations.h"

#include <fmt/format.h>

namespace twinray::assimp {

void add_animation(const aiAnimation& animation, const NodeIndices& nodes, Glb& glb) {
  const double ticks_per_second = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25;
  std::vector<std::string> samplers;
  std::vector<std::string> channels;
  const auto add = [&](size_t node, std::string_view path, auto keys, uint32_t width, const auto& value_of) {
    if (keys.empty()) return;
    std::vector<float> times;
    std::vector<float> values;
    for (const auto& key : keys) {
      times.push_back(static_cast<float>(key.mTime / ticks_per_second));
      std::ranges::copy(value_of(key), std::back_inserter(values));
    }
    const ObjectText target = object({{"node", std::to_string(node)}, {"path", text_of(path)}});
    channels.push_back(object({{"sampler", std::to_string(samplers.size())}, {"target", target.text()}}).text());
    samplers.push_back(object({{"input", glb.add_floats(times, 1)}, {"output", glb.add_floats(values, width)}}).text());
  };

  const auto vector_of = [](const aiVectorKey& key) { return std::array{key.mValue.x, key.mValue.y, key.mValue.z}; };
  const auto quaternion_of = [](const aiQuatKey& key) {
    return std::array{key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w};
  };
  for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
    const auto node = nodes.by_name.find(channel->mNodeName.C_Str());
    if (node == nodes.by_name.end()) continue;
    add(node->second, "translation", std::span(channel->mPositionKeys, channel->mNumPositionKeys), 3, vector_of);
    add(node->second, "rotation", std::span(channel->mRotationKeys, channel->mNumRotationKeys), 4, quaternion_of);
    add(node->second, "scale", std::span(channel->mScalingKeys, channel->mNumScalingKeys), 3, vector_of);
  }

  for (const aiMeshMorphAnim* channel : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    const std::string name = channel->mName.C_Str();  // In FBX, a star and a number follow the node's name.
    for (auto [entry, end] = nodes.meshes_by_name.equal_range(name.substr(0, name.rfind('*'))); entry != end; ++entry) {
      const uint32_t targets = entry->second.second->mNumAnimMeshes;
      const auto weights_of = [&](const aiMeshMorphKey& key) {
        std::vector<float> weights(targets);
        for (uint32_t index = 0; index < key.mNumValuesAndWeights; ++index) {
          if (key.mValues[index] < targets) weights[key.mValues[index]] = static_cast<float>(key.mWeights[index]);
        }
        return weights;
      };
      if (targets > 0) add(entry->second.first, "weights", std::span(channel->mKeys, channel->mNumKeys), 1, weights_of);
    }
  }

  if (channels.empty()) return;
  glb.add("animations", object({{"name", text_of(animation.mName.C_Str())},
                                {"samplers", io::json::list_text(samplers)},
                                {"channels", io::json::list_text(channels)}}));
}

}  // namespace twinray::assimp
