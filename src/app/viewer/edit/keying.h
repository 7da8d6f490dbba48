#pragma once

#include "scene/common/keyframes.h"
#include "scene/graph/scene.h"

// Setting and removing the keyframes of nodes and cameras. These throw InputError for an animation that a file gave in
// another form.

namespace twinray::viewer {

/// Sets a key on a node's translation, rotation and scale.
void set_key(Node& node, float time);

/// Sets a key on a camera's position, target and zoom.
void set_key(Camera& camera, float time);

/// Sets a key on each value that has keys and no longer is what they give. The next change of time would undo it.
void key_edited_values(Camera& camera, float time);
void key_edited_nodes(Scene& scene);

/// Throws if an edit would still be undone in that way.
void check_animation(const Scene& scene);

/// Returns the key at a time, or null.
template <typename Value>
const Keyframe* key_at(const SharedAnimation<Value>& animation, float time) {
  if (const Curves* curves = curves_of(animation)) {
    for (const Keyframe& key : curves->keyframes()) {
      if (key.time == time) return &key;
    }
  }
  return nullptr;
}

/// Changes the interpolation of the key at a time, if there is one, or with no interpolation removes that key.
template <typename Value>
void change_key(SharedAnimation<Value>& animation, float time, std::optional<Interpolation> interpolation) {
  if (key_at(animation, time) == nullptr) return;
  std::vector<Keyframe> keys;
  for (Keyframe key : curves_of(animation)->keyframes()) {
    if (key.time == time && !interpolation) continue;
    if (key.time == time) key.interpolation = *interpolation;
    keys.push_back(std::move(key));
  }
  animation = keys.empty() ? nullptr : std::make_shared<const Keyframes<Value>>(std::move(keys));
}

}  // namespace twinray::viewer
