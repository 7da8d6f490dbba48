#include "render/flatten/geometry/world_blas.h"

namespace twinray {
namespace {

/// Past this many small trees beside the shared one, rays lose more than a rebuild costs.
constexpr size_t most_outsiders = 1024;

}  // namespace

void WorldBlas::update(std::span<const WorldMesh> meshes, BvhStore& store, const BvhBuilder& build) {
  std::vector<bool> gone(members_.size(), true);
  uint64_t kept_triangles = 0;
  uint64_t outside_triangles = 0;
  size_t outsiders = 0;
  for (const auto& [node, part] : meshes) {
    if (const auto number = number_of(node); number && draws(*number) && members_[*number] == part) {
      gone[*number] = false;
      kept_triangles += part.mesh->triangle_count();
    } else {
      outside_triangles += part.mesh->triangle_count();
      ++outsiders;
    }
  }

  const bool is_built = tree_.nodes.count > 0;
  const bool is_mostly_stale = outside_triangles > kept_triangles || tree_.triangles.count > 2 * kept_triangles;
  if (!is_built || is_mostly_stale || outsiders > most_outsiders) {
    rebuild(meshes, store, build);
  } else if (gone != blanked_) {
    store.blank_parts(tree_, gone);
    blanked_ = std::move(gone);
  }
}

std::optional<uint32_t> WorldBlas::number_of(NodeId node) const {
  const auto found = numbers_.find(node);
  return found != numbers_.end() ? std::optional(found->second) : std::nullopt;
}

void WorldBlas::rebuild(std::span<const WorldMesh> meshes, BvhStore& store, const BvhBuilder& build) {
  store.remove(std::exchange(tree_, {}));
  members_.clear();
  numbers_.clear();
  for (const auto& [node, part] : meshes) {
    numbers_[node] = member_count();
    members_.push_back(part);
  }
  blanked_.assign(members_.size(), false);
  tree_ = store.add(TriangleBvh(members_, build));
}

}  // namespace twinray
