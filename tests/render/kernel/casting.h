#pragma once

#include "render/flatten/flattener.h"
#include "render/kernel/accel/cast.h"
#include "support/scenes.h"

namespace twinray::test {

/// A hit, identified in a way that does not depend on the BVH.
struct HitId {
  float t = infinity;
  uint64_t rank = ~uint64_t{0};

  auto operator<=>(const HitId&) const = default;
};

/// The value of rank_of() for a hit on an opaque shape.
inline uint64_t opaque_rank(uint32_t shape, uint32_t primitive) {
  return uint64_t{static_cast<uint32_t>(kernel::Precedence::opaque) << 28 | shape} << 32 | primitive;
}

/// A flattened scene to cast rays at.
class RayCaster {
 public:
  explicit RayCaster(const Scene& scene) { update(scene); }
  explicit RayCaster(MeshData mesh) : RayCaster(with_one_mesh(std::move(mesh))) {}

  void update(const Scene& scene) {
    flattener_.update(scene);
    view_ = flattener_.flat().view();
  }

  const kernel::SceneView& view() const { return view_; }

  kernel::Hit hit(const kernel::Ray& ray) const { return kernel::cast<kernel::Query::closest_hit>(view_, ray); }
  bool blocks(const kernel::Ray& ray) const { return bool(kernel::cast<kernel::Query::any_hit>(view_, ray)); }

  HitId hit_id(const kernel::Ray& ray) const {
    const kernel::Hit found = hit(ray);
    return found ? HitId{found.t, rank_of(view_, found)} : HitId{};
  }

 private:
  static Scene with_one_mesh(MeshData mesh) {
    Scene scene;
    scene.add_node({.shape = share(std::move(mesh))});
    return scene;
  }

  Flattener flattener_;
  kernel::SceneView view_;
};

}  // namespace twinray::test
