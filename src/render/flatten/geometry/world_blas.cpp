#include "render/flatten/geometry/world_blas.h"

namespace twinray {
namespace {

/// With more meshes than this outside the world BLAS, each in a BLAS of its own, tracing loses more than a rebuild
/// costs.
constexpr size_t max_meshes_outside = 1024;

}  // namespace

void WorldBlas::update(std::span<const WorldMesh> meshes, BvhStore& store, const BvhBuilder& build) {
  std::vector<bool> gone(members_.size(), true);
  uint64_t kept_triangles = 0;
  uint64_t outside_triangles = 0;
  size_t meshes_outside = 0;
  for (const auto& [id, part] : meshes) {
    if (const auto member = member_index(id); member && is_enabled(*member) && members_[*member] == part) {
      gone[*member] = false;
      kept_triangles += part.mesh->triangle_count();
    } else {
      outside_triangles += part.mesh->triangle_count();
      ++meshes_outside;
    }
  }

  const bool is_built = bvh_.nodes.count > 0;
  const bool is_mostly_stale = outside_triangles > kept_triangles || bvh_.triangles.count > 2 * kept_triangles;
  if (!is_built || is_mostly_stale || meshes_outside > max_meshes_outside) {
    rebuild(meshes, store, build);
  } else if (gone != disabled_) {
    store.disable_parts(bvh_, gone);
    disabled_ = std::move(gone);
  }
}

std::optional<uint32_t> WorldBlas::member_index(uint64_t id) const {
  const auto found = member_indices_.find(id);
  return found != member_indices_.end() ? std::optional(found->second) : std::nullopt;
}

void WorldBlas::rebuild(std::span<const WorldMesh> meshes, BvhStore& store, const BvhBuilder& build) {
  store.remove(std::exchange(bvh_, {}));
  members_.clear();
  member_indices_.clear();
  for (const auto& [id, part] : meshes) {
    member_indices_[id] = member_count();
    members_.push_back(part);
  }
  disabled_.assign(members_.size(), false);
  bvh_ = store.add(TriangleBvh(members_, build));
}

}  // namespace twinray
