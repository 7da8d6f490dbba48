#include "render/flatten/geometry/motion.h"

#include "scene/query/motion_keys.h"

namespace twinray {

MotionTrack MotionTrack::of(uint32_t track, const FlatArrays& arrays) {
  if (arrays.tracks.size() == 0 || arrays.tracks[track].segments == 0) return {};
  const auto [first_key, segments] = arrays.tracks[track];
  return {track, {&arrays.motion_keys[first_key], segments + 1}};
}

Bounds MotionTrack::sweep(const Bounds& own) const { return swept_bounds(keys, own); }

void DeformationBlur::supply(const Scene& scene, const Shutter& shutter, std::span<PlacedShape> shapes) {
  auto known = std::exchange(blurred_, {});
  if (std::exchange(shutter_, shutter) != shutter) known.clear();
  if (!shutter.blurs()) return;

  for (PlacedShape& shape : shapes) {
    const SharedDeformation& deformation = scene.node(shape.node).deformation;
    if (!deformation || shape.mesh == nullptr) continue;
    blurred_.insert(known.extract(*shape.mesh));
    SharedMesh& blurred = blurred_[*shape.mesh];
    if (!blurred) blurred = with_vertex_keys(*shape.mesh, *deformation, shutter);
    shape.mesh = &blurred;
  }
}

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
