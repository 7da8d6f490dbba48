#include "render/flatten/geometry/motion.h"

#include "scene/query/motion_keys.h"

namespace twinray {

MotionTrack MotionTrack::of(uint32_t track, const FlatArrays& arrays) {
  if (arrays.tracks.size() == 0 || arrays.tracks[track].segments == 0) return {};
  const auto [first_key, segments] = arrays.tracks[track];
  return {track, {&arrays.motion_keys[first_key], segments + 1}};
}

Bounds MotionTrack::sweep(const Bounds& own) const { return swept_bounds(keys, own); }

void flatten_motion(const Placements& placements, const Shutter& shutter, FlatArrays& arrays) {
  std::vector<kernel::Track> tracks;
  std::vector<MotionKey> all_keys;
  if (shutter.blurs()) {
    for (const std::vector<MotionKey>& keys : find_motion_keys(placements, shutter)) {
      tracks.push_back(
          {static_cast<uint32_t>(all_keys.size()), keys.empty() ? 0 : static_cast<uint32_t>(keys.size() - 1)});
      all_keys.insert(all_keys.end(), keys.begin(), keys.end());
    }
  }
  if (all_keys.empty()) tracks.clear();
  arrays.tracks.assign(tracks);
  arrays.motion_keys.assign(all_keys);
}

}  // namespace twinray
