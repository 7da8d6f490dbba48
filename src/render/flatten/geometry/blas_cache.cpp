#include "render/flatten/geometry/blas_cache.h"

namespace twinray {

void BlasCache::request(const Key& key, const SharedMesh& mesh, const std::optional<Affine>& to_world) {
  const auto [found, is_new] = indices_.try_emplace(key, entries_.size());
  if (is_new) entries_.push_back({.key = key, .part = {mesh, to_world}});
  Entry& entry = entries_[found->second];
  entry.is_requested = true;
  entry.is_stale = entry.is_stale || entry.part.to_world != to_world;
  entry.part.to_world = to_world;
}

void BlasCache::commit(BvhStore& store, const BvhBuilder& build) {
  for (Entry& entry : entries_) {
    if (!entry.is_requested || entry.is_stale) store.remove(std::exchange(entry.bvh, {}));
  }
  std::erase_if(entries_, [](const Entry& entry) { return !entry.is_requested; });

  tbb::parallel_for(size_t{0}, entries_.size(), [&](size_t index) {
    Entry& entry = entries_[index];
    if (!entry.is_stale) return;
    if (entry.built) {
      entry.built->move_to(entry.part.to_world.value(), build);
    } else {
      entry.built.emplace(std::vector{entry.part}, build);
    }
  });

  indices_.clear();
  for (size_t index = 0; index < entries_.size(); ++index) {
    Entry& entry = entries_[index];
    if (entry.is_stale) entry.bvh = store.add(entry.built.value());
    if (!entry.part.to_world) entry.built.reset();
    entry.is_requested = entry.is_stale = false;
    indices_[entry.key] = index;
  }
}

}  // namespace twinray
