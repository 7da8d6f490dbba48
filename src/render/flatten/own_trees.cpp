#include "render/flatten/own_trees.h"

namespace twinray {

void OwnTrees::want(const Key& key, const SharedMesh& mesh, const std::optional<Affine>& to_world) {
  const auto [found, is_new] = indices_.try_emplace(key, entries_.size());
  if (is_new) entries_.push_back({.key = key, .part = {mesh, to_world}});
  Entry& entry = entries_[found->second];
  entry.is_wanted = true;
  entry.is_stale = entry.is_stale || entry.part.to_world != to_world;
  entry.part.to_world = to_world;
}

void OwnTrees::commit(TreeStore& store) {
  for (Entry& entry : entries_) {
    if (!entry.is_wanted || entry.is_stale) store.remove(std::exchange(entry.tree, {}));
  }
  std::erase_if(entries_, [](const Entry& entry) { return !entry.is_wanted; });

  std::vector<std::optional<TriangleTree>> built(entries_.size());
  tbb::parallel_for(size_t{0}, entries_.size(), [&](size_t index) {
    if (entries_[index].is_stale) built[index].emplace(std::vector{entries_[index].part});
  });

  indices_.clear();
  for (size_t index = 0; index < entries_.size(); ++index) {
    Entry& entry = entries_[index];
    if (const std::optional<TriangleTree> tree = std::move(built[index])) entry.tree = store.add(*tree);
    entry.is_wanted = entry.is_stale = false;
    indices_[entry.key] = index;
  }
}

}  // namespace twinray
