#pragma once

#include "render/flatten/flattener.h"
#include "render/kernel/geometry/traversal.h"
#include "support/scenes.h"

namespace twinray::test {

/// A hit, named in a way that no tree affects.
struct Meeting {
  float t = infinity;
  uint64_t rank = ~uint64_t{0};

  uint32_t shape() const { return static_cast<uint32_t>(rank >> 32); }
  uint32_t primitive() const { return static_cast<uint32_t>(rank); }
  auto operator<=>(const Meeting&) const = default;
};

/// A flattened scene to cast rays at.
class Target {
 public:
  explicit Target(const Scene& scene) { update(scene); }
  explicit Target(MeshData mesh) : Target(with_one_mesh(std::move(mesh))) {}

  void update(const Scene& scene) {
    flattener_.update(scene);
    view_ = flattener_.flat().view();
  }

  const kernel::SceneView& view() const { return view_; }

  kernel::Hit hit(const kernel::Ray& ray) const { return kernel::cast<kernel::Query::closest_hit>(view_, ray); }
  bool blocks(const kernel::Ray& ray) const { return bool(kernel::cast<kernel::Query::any_hit>(view_, ray)); }

  Meeting meet(const kernel::Ray& ray) const {
    const kernel::Hit found = hit(ray);
    return found ? Meeting{found.t, rank_of(view_, found)} : Meeting{};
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
